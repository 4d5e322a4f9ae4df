"""Give each face of a result the finish for its role."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...analysis.colors import ALIKE, color_gaps, face_colors
from ...geometry.arrays import TINY, Bools, Floats, Ints
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ...parts.element import Element
from ...parts.shape import Shape
from ...style.duties import duties_of, serving
from ...style.finish import Finish
from ...style.grain import projected
from ...style.looks import tint_layer
from ...style.names import FINISHES
from ...style.scheme import Scheme, scheme_of
from ...style.texels import maps_of
from .borrowed import Borrowed
from .scale import model_scale

OWN = -1
"""In place of an index into `FINISHES`, for a face that keeps the material that it has."""
PALE_SHADE = 0.45
"""A shade that is this light in every channel is there to let light through."""


@dataclass(frozen=True, eq=False)
class Finisher:
    """Puts the finishes of `source` on meshes in the frame of `target`.

    `given` are the artist's materials in place of some of `FINISHES`, and `banned` are the
    elements of the source that offer none.
    """

    source: Shape
    target: Shape
    given: Mapping[str, Material] = field(default_factory=dict)
    banned: tuple[Element, ...] = ()

    @property
    def scheme(self) -> Scheme:
        return scheme_of(self.source, self.banned)

    @cached_property
    def by_duty(self) -> Ints:
        """(duties,) the finish that each gets."""
        # The colors of one kit suit each other already, and a quiet one would add a material.
        in_kit = any(map(maps_of, self.kit))
        offered = [n for n in FINISHES if self.scheme.looks[n] or (self.scheme and not in_kit)]
        names = self.scheme.worn
        return np.array([FINISHES.index(n) if n in (*offered, *self.given) else OWN for n in names])

    @cached_property
    def on_target(self) -> Ints:
        """(F,) the finish for each face of the target's mesh."""
        mesh, kinds = self.target.mesh, duties_of(self.target).kinds
        finishes, shades = self.by_duty[kinds], serving(kinds, "shades")
        if shades.any() and not self.scheme.has_shade:
            pale = face_colors(mesh).min(axis=1) > PALE_SHADE
            # On a lamp of one color, that color says nothing of the shade.
            if mesh.face_areas @ pale < 0.99 * mesh.face_areas.sum():
                finishes[shades & pale] = OWN
        if not (self.scheme.looks["metal"] or "metal" in self.given):
            finishes[_real_metal(mesh, kinds)] = OWN
        for index in set(finishes.tolist()) - {OWN} if self.kit else ():
            finishes[(finishes == index) & self._worn(self._finish(FINISHES[index]))] = OWN
        return finishes

    @cached_property
    def kit(self) -> dict[Material, Material]:
        """The source's materials that the target has too, and the target's copy of each."""
        pairs = ((a, b) for a in self.source.mesh.materials for b in self.target.mesh.materials)
        return {theirs: own for theirs, own in pairs if _is_copy(theirs, own)}

    def mended(self, piece: Borrowed, by_role: bool) -> Mesh:
        """A piece of the source, with a finish wherever its own paint will not do.

        `by_role`, that is also where it is the wrong stuff for its place, or has been replaced.
        """
        finishes, mesh = self.by_duty[piece.duties], piece.mesh
        needy = piece.filler | (piece.misplaced & by_role)
        needy |= np.isin(finishes, [FINISHES.index(name) for name in self.given])
        smeared = piece.smeared(model_scale(self.source, self.target))
        for index in set(finishes[smeared].tolist()) - {OWN}:
            look = self.scheme.looks[FINISHES[index]]
            if look and self.scheme.finish(FINISHES[index]).layout is not None:
                own = np.array([each is look.material for each in mesh.materials])
                needy |= smeared & (finishes == index) & own[mesh.face_materials]
        return self.painted(mesh, np.where(needy, finishes, OWN), piece.parts)

    def covered(self, piece: Borrowed) -> Mesh:
        """Another model's piece, in whichever finishes the source really has."""
        finishes = self.by_duty[piece.duties]
        real = np.array([*(bool(self.scheme.looks[n] or n in self.given) for n in FINISHES), False])
        return self.painted(piece.mesh, np.where(real[finishes], finishes, OWN), piece.parts)

    def painted(self, mesh: Mesh, finishes: Ints, parts: Ints) -> Mesh:
        """`mesh` with these `finishes` (F,). Its `parts` (F,) tell which way the grain runs."""
        used = {index: self._finish(FINISHES[index]) for index in set(finishes.tolist()) - {OWN}}
        meters = np.zeros((len(mesh.corners), 2))
        if laid := [index for index, each in used.items() if each.layout is not None]:
            meter = self.source.meter * model_scale(self.source, self.target)
            faces = np.isin(parts, parts[np.isin(finishes, laid)])
            timber = mesh if faces.all() else mesh.bare().select(faces)
            meters[faces[mesh.corner_faces]] = projected(timber, parts[faces]) / meter
        for index, finish in sorted(used.items()):
            mesh = self._coated(mesh, finishes == index, finish, meters)
        return replace(mesh, materials=tuple(self.kit.get(each, each) for each in mesh.materials))

    def _finish(self, name: str) -> Finish:
        return Finish.given(self.given[name]) if name in self.given else self.scheme.finish(name)

    def _worn(self, finish: Finish) -> Bools:
        """(F,) the target's faces that have this finish already."""
        mesh, material = self.target.mesh, self.kit.get(finish.material)
        same = np.array([each is material for each in mesh.materials])[mesh.face_materials]
        if not same.any() or (finish.layout is not None and finish.tint is None):
            return same
        return same & (color_gaps(face_colors(mesh), finish.color) < ALIKE / 4)

    def _coated(self, mesh: Mesh, faces: Bools, finish: Finish, meters: Floats) -> Mesh:
        corners, material = faces[mesh.corner_faces, None], finish.material
        uvs, colors = dict(mesh.uvs), dict(mesh.colors)
        if finish.origin is not None:
            laid = finish.uvs_at(meters)
            main = next(iter(uvs or self.source.mesh.uvs), "UVMap")
            for name in dict.fromkeys([main, *(e.uv_map or main for e in material.maps.values())]):
                uvs[name] = np.where(corners, laid, uvs.get(name, mesh.main_uvs))
        # In a glTF file the first layer tints every material, so the target's must not show.
        tints = {tint_layer(mesh, each): np.ones(4) for each in (material, *mesh.materials)}
        if finish.tint is not None:
            read = tint_layer(mesh, material) or tint_layer(self.source.mesh, material)
            tints[read] = np.append(finish.tint, 1)
        for layer in filter(None, tints):
            colors[layer] = np.where(corners, tints[layer], colors.get(layer, 1.0))
        return replace(
            mesh,
            materials=(*mesh.materials, material),
            face_materials=np.where(faces, len(mesh.materials), mesh.face_materials),
            uvs=uvs,
            colors=colors,
        )


def _real_metal(mesh: Mesh, kinds: Ints) -> Bools:
    """(F,) the hardware that has a metal of its own, which a quiet one would not improve on."""
    hardware, slots = serving(kinds, "hardware"), mesh.face_materials
    elsewhere = mesh.face_areas @ ~hardware + TINY
    shares = np.bincount(slots, mesh.face_areas * ~hardware, len(mesh.materials)) / elsewhere
    metals = np.array([each.metallic > 0.5 for each in mesh.materials]) & (shares < 0.5)
    return hardware & metals[slots]


def _is_copy(one: Material, other: Material) -> bool:
    """Each file of a kit has its own copy of the kit's palette."""
    if one is other or (one.key is not None and one.key == other.key):
        return True
    values = np.array([(*each.color, each.metallic, each.roughness) for each in (one, other)])
    return (
        one.texture is not None
        and np.array_equal(one.texture, other.texture)  # type: ignore[arg-type]
        and bool(np.ptp(values, axis=0).max() < 0.01)
    )
