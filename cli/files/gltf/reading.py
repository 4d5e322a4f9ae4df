"""A glTF scene as one mesh, as it is shown at rest."""

from urllib.parse import unquote

import numpy as np

from ....algorithm import InputError, Mesh
from ....algorithm.geometry.arrays import unit
from ....algorithm.geometry.mesh import join
from ..layout import Layout
from ..materials import Json
from ..source import IN_BLENDER, Source, color_name, uv_name
from .document import Document
from .placements import Placement, mirrors, moved, placements, scene_nodes, turned
from .scene import is_tree, outside_uris
from .schema import INSTANCING, LEVELS, POINTER, WEBP
from .surfaces import NORMAL, POSITION, Surface, numbered

UNDERSTOOD = (
    *(WEBP, INSTANCING, LEVELS, "KHR_mesh_quantization", "KHR_texture_transform", POINTER),
    *("KHR_materials_", "KHR_lights_", "KHR_node_", "KHR_xmp"),
)


def read(source: Source) -> Layout:
    """Placement after placement, and surface after surface, each with its own vertices."""
    document = Document(source)
    if unknown := _unknown_extension(document.tables):
        raise InputError(_advice(unknown))
    for uri in outside_uris(document.tables, "images"):
        source.find(unquote(uri), anywhere=True)  # Shown or not, each goes into a result.
    shown = [(each, it) for each in placements(document) for it in each.surfaces]
    parts = [_mesh(document, *each) for each in shown]
    if not parts:
        raise InputError("the model has no faces")
    owners = np.repeat([each.owner for each, _ in shown], [each.face_count for each in parts])
    return Layout(join(parts), owners, tuple(scene_nodes(document.tables)))


def has_scene(source: Source) -> bool:
    """Whether `read` takes the file, and a result can be grafted into it."""
    tables = Document(source).tables
    return is_tree(tables) and not _unknown_extension(tables)


def _unknown_extension(tables: Json) -> str | None:
    required = tables.get("extensionsRequired", ())
    return next((name for name in required if not name.startswith(UNDERSTOOD)), None)


def _mesh(document: Document, placement: Placement, surface: Surface) -> Mesh:
    pose = {it: surface.layer(it) for it in surface.accessors if placement.moves(it)}
    matrices, corners = placement.matrices(pose), surface.corners
    if mirrors(matrices):
        corners = corners.reshape(-1, 3)[:, [0, 2, 1]].ravel()
    normals = None
    if NORMAL in surface.accessors:
        normals = surface.layer(NORMAL) + placement.morphed("NORMAL", pose)
        normals = unit(turned(np.linalg.inv(matrices).swapaxes(-1, -2), normals))[corners]
    uvs = (surface.layer(each) for each in numbered("TEXCOORD", surface.accessors))
    colors = (surface.layer(each) for each in numbered("COLOR", surface.accessors))
    count = len(corners) // 3
    return Mesh(
        moved(matrices, surface.layer(POSITION) + placement.morphed("POSITION", pose)),
        corners,
        np.full(count, 3),
        np.zeros(count, dtype=int),
        (document.material(surface.primitive.get("material")),),
        normals,
        {uv_name(n): (each * (1, -1) + (0, 1))[corners] for n, each in enumerate(uvs)},
        {color_name(n): np.c_[it, np.ones(len(it))][corners, :4] for n, it in enumerate(colors)},
    )


def _advice(extension: str) -> str:
    compressed = any(word in extension for word in ("compression", "basisu", "avif"))
    problem = "is compressed with" if compressed else "needs the extension"
    advice = f"the file {problem} {extension}; export it again without that"
    if "meshopt" in extension:
        return f"{advice}, or {IN_BLENDER} (5.2 or later)"
    return f"{advice}, or {IN_BLENDER}" if "draco" in extension else advice
