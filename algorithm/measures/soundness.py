"""Physical checks that hold for anything: it is whole, stands, and has kept its outline."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.refusal import HOLES, IN_THE_WAY, LOSES_A_PART
from ..geometry.arrays import Floats
from ..geometry.mesh import Mesh
from ..geometry.sampling import Samples, exposure, thin
from ..geometry.topology import components
from ..parts.shape import Shape
from ..parts.symmetry import SYMMETRIC, asymmetry
from .wholeness import body_count, large_count, tight_bodies

SIZE_CHANGE = 1.25
HEADWAY = 0.32
ON_THE_FLOOR = 0.008
FAR = 0.1
"""A surface this far from all of the other model's is lost, or in the way."""
MOST_FAR = 0.14
LEAST_FOOTING = 0.04
_BEARINGS = np.radians(np.arange(0, 360, 15))
_DIRECTIONS = np.stack([np.cos(_BEARINGS), np.sin(_BEARINGS)])


@dataclass(frozen=True, eq=False)
class Soundness:
    target: Shape

    def fault(self, assembly: Assembly) -> str | None:
        """What is wrong, to follow "it would", or None."""
        before, after = self.target.surface, assembly.samples
        held = self.target.frame.mount == "hand"
        slack = (SIZE_CHANGE - 1) * np.maximum(before.size, 0.3 if held else 0.25)
        if self.target.frame.category == "furniture":  # A crest or a back may rise over its uses.
            slack[2] = max(slack[2], HEADWAY)
        if self._is_hung:
            slack[1] = max(slack[1], HEADWAY / 2)
        moved = assembly.sketch.bounds - before.mesh.bounds
        if (np.abs(moved[1] - moved[0]) > slack).any() or (np.abs(moved) > 0.7 * slack).any():
            return "change its size"
        if abs(moved[0, 2]) > 0.003:
            return "not meet the floor or ceiling"
        standing = self.target.frame.mount == "floor" and not self._is_hung
        light = self.target.frame.category == "furniture" and not self.target.is_heavy
        ample = 0.08 if light else 0.045
        if standing and footing(assembly.sketch, after) < min(0.6 * self._footing, ample):
            return "tip over"
        if self._is_a_copy(assembly):
            return "be a mere copy of the exemplar"
        if _far_share(self._needed(assembly), after) > MOST_FAR:
            return LOSES_A_PART
        if _far_share(after[after.points[:, 2] > self._hip], before.samples) > MOST_FAR:
            return IN_THE_WAY
        # A shade is taken whole, and a cage or a twist has no mirror plane.
        shaded = any(piece.element.job == "shade" for piece in assembly.pieces)
        if 0 in self.target.mirrors and not shaded and asymmetry(after, 0) > SYMMETRIC:
            return "lose its symmetry"
        if self._shows_its_insides(assembly):
            return HOLES
        if body_count(assembly.sketch) > self._body_count or self._hangs_in_the_air(assembly):
            return "come apart"
        return None

    def _is_a_copy(self, assembly: Assembly) -> bool:
        """Whether it is all of the exemplar, in much the same proportions."""
        elements = [piece.element for piece in assembly.pieces]
        if len({each.surface for each in elements}) != 1 or assembly.kept.mean() > 0.5:
            return False
        source = elements[0].surface
        scales = np.ptp(assembly.sketch.bounds, axis=0).clip(1e-3) / source.size.clip(1e-3)
        used = source.share(np.any([element.mask for element in elements], axis=0))
        # Handles and spouts are small, and all that tells one vessel from another.
        most = 0.98 if self.target.frame.category == "vessel" else 0.93
        return used > most and scales.max() < 1.4 * scales.min()

    def _shows_its_insides(self, assembly: Assembly) -> bool:
        """Sheets that the artists left one-sided are allowed for."""
        # What repeats of a piece may be just its open side.
        allowed = self.target.elements[0].backs_shown + 2 * sum(
            piece.element.backs_shown * piece.samples.areas.sum() / piece.element.area
            for piece in assembly.pieces
        )
        few = assembly.samples[thin(len(assembly.samples), 2000)]
        backs = exposure(assembly.caster, few.points, -few.normals, 2, from_below=0).mean()
        return bool(backs * assembly.samples.areas.sum() > 1.3 * allowed + 0.004)

    def _hangs_in_the_air(self, assembly: Assembly) -> bool:
        """Whether slats or a back have lost what held them, and only seem to touch the rest."""
        if self.target.frame.category != "furniture":
            return False
        mesh, bodies = assembly.sketch, tight_bodies(assembly.caster)
        # What gaps a borrowed piece has are its artist's.
        counts = [assembly.remains.face_count, *(p.sketch.face_count for p in assembly.pieces)]
        owners = np.repeat(np.arange(len(counts)), counts)
        nodes = bodies.max() + 1 + owners
        joined = components(nodes.max() + 1, bodies[owners > 0], nodes[owners > 0])[bodies]
        return large_count(mesh, joined) > self._tight_count

    @cached_property
    def _tight_count(self) -> int:
        return large_count(self.target.surface.mesh, tight_bodies(self.target.surface.caster))

    def _needed(self, assembly: Assembly) -> Samples:
        """What is seen of the target, but for furniture's parts that others have relieved."""
        surface = self.target.surface
        needed = surface.seen > 0
        for element in assembly.outgoing:
            if self.target.frame.category == "furniture" or element.job in ("mount", "stand"):
                needed &= ~element.mask
        samples = surface.samples[needed]
        return replace(samples, points=assembly.lift.move(samples.points))

    @property
    def _hip(self) -> float:
        """What a base may take up is for the uses to say."""
        return self.target.hip if self.target.frame.category == "furniture" else 0.0

    @property
    def _is_hung(self) -> bool:
        """Whether it could not stand by itself, as a mirror or a fence cannot."""
        return self.target.frame.kind == "other" and self._footing < LEAST_FOOTING

    @cached_property
    def _footing(self) -> float:
        return footing(self.target.surface.mesh, self.target.surface.samples)

    @cached_property
    def _body_count(self) -> int:
        return body_count(self.target.surface.mesh)


def footing(mesh: Mesh, samples: Samples) -> float:
    """How far the center of mass is inside the outline of what touches the floor."""
    feet: Floats = mesh.vertices[mesh.vertices[:, 2] < ON_THE_FLOOR, :2] - samples.center[:2]
    return float((feet @ _DIRECTIONS).max(axis=0, initial=-1).min())


def _far_share(samples: Samples, others: Samples) -> float:
    few = samples[thin(len(samples), 500)]
    far = np.isinf(others.tree.query(few.points, distance_upper_bound=FAR)[0])
    return float(np.average(far, weights=few.areas)) if len(few) else 0.0
