"""Give what remains of the target the finish of the parts that came in."""

from dataclasses import dataclass, replace

import numpy as np

from ...analysis.colors import ALIKE, color_gaps, face_colors, tiles, uv_areas
from ...geometry.arrays import Bools, Floats
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ...geometry.sampling import exposure, pick, sample
from ...parts.element import Element
from ...parts.roles import DECKS
from ...parts.shape import Shape
from ..assembly import Assembly
from .scale import model_scale


@dataclass(frozen=True, eq=False)
class Finish:
    """The material and color (3,) that most of an element shows.

    `uv_scale` is the UV length per unit length of a tiling texture, and None for any other.
    """

    material: Material
    color: Floats
    uv_scale: float | None

    @classmethod
    def of(cls, shape: Shape, element: Element, enlarged: float = 1.0) -> "Finish":
        mesh = shape.extract([element], keep_inside=True)
        spots = sample(mesh, 400)
        seen = exposure(shape.surface.caster, spots.points + 1e-3 * spots.normals, spots.normals)
        faces = spots.faces[pick(seen + 1e-6, 200)]
        slots, colors = mesh.face_materials[faces], face_colors(mesh)[faces]
        alike = (slots[:, None] == slots) & (color_gaps(colors[:, None], colors) < ALIKE)
        most = alike[alike.sum(axis=1).argmax()]
        slot, faces = slots[most][0], faces[most]
        scale = np.sqrt(np.median(uv_areas(mesh)[faces] / mesh.face_areas[faces]))
        uv_scale = float(scale / enlarged) if tiles(shape.mesh, slot) else None
        return cls(mesh.materials[slot], colors[most].mean(axis=0), uv_scale)

    @property
    def opaque(self) -> bool:
        return self.material.color[3] > 0.95

    def shown_by(self, mesh: Mesh) -> Bools:
        """(F,) which faces have this finish."""
        same = np.array([_look_alike(material, self.material) for material in mesh.materials])
        alike = color_gaps(face_colors(mesh), self.color) < 1.5 * ALIKE
        return same[mesh.face_materials] & (alike | (self.uv_scale is not None))

    def for_other_faces(self) -> Material:
        """The material itself if it works on any UVs, or else a plain one that looks like it."""
        own = self.material
        as_it_is = own.texture is None and color_gaps(np.array(own.color[:3]), self.color) < 0.02
        if as_it_is or self.uv_scale is not None:
            return own
        red, green, blue = (float(channel) for channel in self.color)
        return Material(f"{own.name} Plain", (red, green, blue, 1.0), own.metallic, own.roughness)


def _look_alike(one: Material, other: Material) -> bool:
    """Exporters often give each part its own copy of one material."""
    return one is other or (
        np.allclose(one.color, other.color, atol=0.01)
        and abs(one.metallic - other.metallic) + abs(one.roughness - other.roughness) < 0.1
        and np.array_equal(one.texture, other.texture)  # type: ignore[arg-type]
    )


def unified(remains: Mesh, assembly: Assembly, exemplar: Shape, spared: Bools) -> Mesh:
    """A finish that was on replaced parts becomes, everywhere, the one that replaced it.

    What stands on the floor speaks first, so a new cushion does not upholster wooden legs.
    The faces `spared` (F,) stay as they are, and so does the target's upholstery.
    """
    target = assembly.target
    exchanges = [
        (target.elements[change.removed[0]], change.pieces[0].element)
        for change in assembly.changes
        if change.pieces and change.removed
    ]
    exchanges += [(each.own, each.source) for each in assembly.likenesses]
    scale = model_scale(exemplar, target)
    # What lies round a curve may be mostly fabric, unless it is a leg.
    lent = [each.source for each in assembly.likenesses if not each.source.mounted]
    original, done = remains, spared | _upholstery(remains, assembly)
    for outgoing, incoming in sorted(exchanges, key=lambda pair: pair[0].box[0, 2]):
        old, new = Finish.of(target, outgoing), Finish.of(exemplar, incoming, scale)
        faces = old.shown_by(original) & ~done
        soft = incoming.softness > 0.3 or (incoming in lent and bool(exemplar.with_job("seat")))
        minor = outgoing.area < 0.1 * original.face_areas[faces].sum()
        minor &= not (outgoing.mounted or outgoing.job in DECKS)
        if faces.any() and old.opaque and new.opaque and not (soft or minor):
            remains = painted(remains, faces, new)
            done |= faces
    return remains


def _upholstery(remains: Mesh, assembly: Assembly) -> Bools:
    """(F,) the faces with the finish of a soft part."""
    target, faces = assembly.target, np.zeros(remains.face_count, dtype=bool)
    for part in target.with_job("seat", "cushion", "mattress", "loose"):
        if part.softness > 0.5 or part.job == "loose":
            faces |= Finish.of(target, part).shown_by(remains)
    return faces


def painted(mesh: Mesh, faces: Bools, finish: Finish) -> Mesh:
    corners = faces[mesh.corner_faces, None]
    uvs = dict(mesh.uvs)
    if finish.uv_scale is not None:
        projected = finish.uv_scale * _box_projection(mesh)
        name = next(iter(uvs), "UVMap")
        uvs[name] = np.where(corners, projected, uvs.get(name, projected))
    return replace(
        mesh,
        materials=(*mesh.materials, finish.for_other_faces()),
        face_materials=np.where(faces, len(mesh.materials), mesh.face_materials),
        uvs=uvs,
        colors={name: np.where(corners, 1.0, layer) for name, layer in mesh.colors.items()},
    )


def _box_projection(mesh: Mesh) -> Floats:
    """(C, 2) each corner as seen along the axis that its face looks down most."""
    across = np.array([[1, 2], [0, 2], [0, 1]])[np.abs(mesh.face_normals).argmax(axis=1)]
    return np.take_along_axis(mesh.points, across[mesh.corner_faces], axis=1)
