"""A target with some of its elements exchanged for the exemplar's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, reduce

import numpy as np

from ..analysis.surface import FROM_BELOW
from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh, join
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, exposure, sample
from ..parts.element import Element
from ..parts.shape import Shape
from ..parts.symmetry import asymmetry
from .refusal import DISTORTED, Refusal
from .warps.basic import Slots, Stretch, Warp

PIECE_SAMPLES = 1500
LEVEL = Stretch.upright([0, 1], [0, 1])


def warped(mesh: Mesh, warps: tuple[Warp, ...]) -> Mesh:
    return reduce(lambda result, warp: warp.apply(result), warps if mesh.face_count else (), mesh)


@dataclass(frozen=True, eq=False)
class Piece:
    """An element of the exemplar and the warps that it has been through.

    `sketch` and `slots` are where those warps have left them. `fidelity` is how much it still
    looks like itself, from 0 to 1.
    """

    element: Element
    sketch: Mesh
    slots: Slots
    warps: tuple[Warp, ...] = ()
    fidelity: float = 1.0

    @staticmethod
    @lru_cache(maxsize=16)
    def of(element: Element) -> "Piece":
        """The same few are fitted over and over, so they are kept with what is known of them."""
        return Piece(element, element.sketch, element.slots)

    def then(self, warp: Warp, fidelity: float = 1.0) -> "Piece":
        """Raises `Refusal` if nothing is left."""
        if not (sketch := warp.apply(self.sketch)).face_count:
            raise Refusal(DISTORTED)
        return Piece(
            self.element,
            sketch,
            warp.carry(self.slots),
            (*self.warps, warp),
            self.fidelity * fidelity,
        )

    def lender_among(self, exemplars: Sequence[Shape]) -> int:
        """The place of the one that it comes from."""
        return [each.surface for each in exemplars].index(self.element.surface)

    @cached_property
    def samples(self) -> Samples:
        return sample(self.sketch, PIECE_SAMPLES)

    @cached_property
    def facing(self) -> tuple[Floats, Floats]:
        """Some of its points (n, 3), and (n, 3) how much it faces along each axis round them."""
        points = self.samples.points[::6]
        neighbors = self.samples.tree.query(points, k=10)[1]
        return points, np.sqrt((self.samples.normals[neighbors] ** 2).mean(axis=1))

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.sketch)

    @cached_property
    def symmetric(self) -> Bools:
        """(3,) whether it is its own mirror image from side to side, and from front to back."""
        middle = self.sketch.bounds.mean(axis=0)
        return np.array([asymmetry(self.samples, a, middle[a]) < 0.02 for a in (0, 1)] + [False])

    @cached_property
    def is_round(self) -> bool:
        """Whether it fills a circle, or radiates from a hub as a pedestal does."""
        box = self.sketch.bounds[:, :2]
        half = np.maximum((box[1] - box[0]) / 2, 1e-6)
        x, y = ((self.samples.points[:, :2] - box.mean(axis=0)) / half).T
        radii = np.hypot(x, y)
        sectors = np.unique((np.arctan2(y, x)[radii > 0.5] * 12 / np.pi) // 1)
        filled = len(sectors) > 18 or (radii < 0.3).mean() > 0.25
        return bool(half.max() < 1.2 * half.min() and radii.max() < 1.12 and filled)

    @cached_property
    def has_corners(self) -> bool:
        """Whether its plan reaches into those of its box, as an oval's does not."""
        box = self.sketch.bounds[:, :2]
        shares = (self.sketch.used_vertices[:, :2] - box.mean(axis=0)) / np.ptp(box, axis=0)
        return bool(np.abs(shares).sum(axis=1).max() > 0.85)


@dataclass(frozen=True, eq=False)
class Likeness:
    """The target's element `own` stays, but now looks like `source` as far as `fidelity` says."""

    own: Element
    source: Element
    fidelity: float


@dataclass(frozen=True, eq=False)
class Change:
    """What one edit did: the target's elements that went, and the pieces that came.

    An addition has only pieces, and a removal none.
    `adaptations` warp what is left of the target.
    `compatibility` is how well the pieces suit their place, from 0 to 1. An addition `adorns`
    the target with its pieces as columns, say.
    """

    removed: tuple[int, ...]
    pieces: tuple[Piece, ...]
    adaptations: tuple[Warp, ...]
    compatibility: float
    words: str
    likeness: Likeness | None = None
    adorns: str = ""

    @property
    def source(self) -> Element | None:
        """An element of the exemplar that it borrows, or borrows from."""
        if self.likeness:
            return self.likeness.source
        return self.pieces[0].element if self.pieces else None

    @property
    def fitness(self) -> float:
        """A piece may be somewhat distorted or somewhat out of place, but not both."""
        return self.compatibility * min((piece.fidelity for piece in self.pieces), default=1.0)


@dataclass(frozen=True, eq=False)
class Assembly:
    """Immutable. `lift` says where the target's heights have moved, to make room for a part."""

    target: Shape
    changes: tuple[Change, ...] = ()
    lift: Stretch = LEVEL

    def with_change(self, change: Change) -> "Assembly":
        return replace(self, changes=(*self.changes, change))

    def carried(self, warp: Warp) -> "Assembly":
        """With every piece warped, to go along with the target."""
        changes = (replace(c, pieces=tuple(p.then(warp) for p in c.pieces)) for c in self.changes)
        return replace(self, changes=tuple(changes))

    def lifted(self, step: Stretch) -> "Assembly":
        """For a change whose adaptations begin with `step`, a map of the present heights."""
        before, after = self.lift.before[2], self.lift.after[2]
        knots = np.union1d(before, np.interp(step.before[2], after, before))
        heights = step.move(self.lift.move(np.outer(knots, [0, 0, 1])))[:, 2]
        return replace(self.carried(step), lift=Stretch.upright(list(knots), list(heights)))

    @property
    def removed(self) -> list[int]:
        return [index for change in self.changes for index in change.removed]

    @property
    def pieces(self) -> list[Piece]:
        return [piece for change in self.changes for piece in change.pieces]

    @property
    def likenesses(self) -> list[Likeness]:
        return [change.likeness for change in self.changes if change.likeness]

    @property
    def adaptations(self) -> tuple[Warp, ...]:
        return tuple(warp for change in self.changes for warp in change.adaptations)

    @cached_property
    def kept(self) -> Bools:
        """The mask of the target's samples that remain."""
        gone = [element.mask for element in self.outgoing]
        return ~np.any([np.zeros(len(self.target.surface.samples), bool), *gone], axis=0)

    @property
    def outgoing(self) -> list[Element]:
        return [self.target.elements[index] for index in self.removed]

    @cached_property
    def risk(self) -> float:
        """How much of the target has changed, counting more what fits less well. From 0 up."""
        risk = 0.0 if self.lift is LEVEL else 0.1
        for change in self.changes:
            gone = sum(self.target.elements[index].area for index in change.removed)
            reshaped = 0.3 * change.likeness.own.area if change.likeness else 0
            share = (gone + reshaped) / self.target.surface.samples.areas.sum()
            risk += (share + 0.1) * (1.5 - change.fitness)
        return float(risk)

    @cached_property
    def remains(self) -> Mesh:
        return warped(self.target.sketch_without(frozenset(self.removed)), self.adaptations)

    @cached_property
    def sketch(self) -> Mesh:
        return join([self.remains, *(piece.sketch for piece in self.pieces)])

    @cached_property
    def caster(self) -> Caster:
        return Caster(self.sketch)

    @cached_property
    def samples(self) -> Samples:
        return sample(self.sketch, 5000)

    def seen(self, samples: Samples) -> Floats:
        """(n,) how much of each sample a viewer of this assembly sees."""
        return exposure(self.caster, samples.points, samples.normals, 4, FROM_BELOW)
