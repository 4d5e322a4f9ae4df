"""A new primitive that stands in for one of the target's, with its variants and vertex data."""

from copy import deepcopy

import numpy as np

from ....algorithm import Mesh
from ....algorithm.assembly.game.lightmaps import SPARE
from ....algorithm.geometry.arrays import dots, unit
from ..materials import Json
from .attributes import across, attributes, tangent_map, uv_count
from .builder import Builder
from .schema import DRACO, VARIANTS
from .surfaces import NORMAL, TANGENT, Layers, Surface, numbered

BY_VERTEX_NUMBER = (DRACO, "CESIUM_primitive_outline")
"""Extensions that hold only for the old primitive's very vertices."""
ALIGNED = 0.9999
"""The cosine between two normals that are the same."""


def stand_in(
    builder: Builder, mesh: Mesh, carried: Layers, surface: Surface, material: int | None
) -> Json:
    """For a `mesh` of triangles, with the `surface`'s data `carried` to its corners."""
    entry = _dressed(surface.primitive, material)
    materials, own = materials_of(builder.tables, entry), surface.accessors
    layers = attributes(mesh, materials, tangents=TANGENT in own)
    if NORMAL in own and NORMAL in layers and TANGENT in own and _is_own(surface, material):
        layers[TANGENT] = _own_tangents(layers, carried)
    # An engine needs the lightmap on all of a mesh, even where it is like the main map.
    lit = list(mesh.uvs).index(SPARE) + 1 if SPARE in mesh.uvs else 0
    _trim(layers, mesh, surface, max(uv_count(materials), lit))
    layers |= {it: carried[it] for it in own if it in carried and it not in (NORMAL, TANGENT)}
    return entry | builder.primitive(layers, len(surface.primitive.get("targets", ())))


def materials_of(tables: Json, primitive: Json) -> list[Json]:
    """Its own and those of its variants."""
    users = (primitive, *_mappings(primitive))
    return [tables["materials"][each["material"]] for each in users if "material" in each]


def lacks_tangents(tables: Json, surface: Surface) -> bool:
    needed = tangent_map(materials_of(tables, surface.primitive)) is not None
    return needed and TANGENT not in surface.accessors


def drop_variants(tables: Json) -> None:
    """Their materials would not fit new UVs."""
    for each in (tables, *(it for mesh in tables["meshes"] for it in mesh["primitives"])):
        if each.get("extensions", {}).pop(VARIANTS, None) and not each["extensions"]:
            del each["extensions"]
    for name in {"extensionsUsed", "extensionsRequired"} & tables.keys():
        tables[name] = [each for each in tables[name] if each != VARIANTS]


def _is_own(surface: Surface, material: int | None) -> bool:
    return bool(surface.primitive.get("material") == material)


def _dressed(old: Json, material: int | None) -> Json:
    """A variant that showed the old primitive's usual material shows the new one's."""
    entry = {"extras": old["extras"]} if "extras" in old else {}
    kept = {
        name: it for name, it in old.get("extensions", {}).items() if name not in BY_VERTEX_NUMBER
    }
    if kept:
        entry["extensions"] = deepcopy(kept)
    if material is not None:
        entry["material"] = material
        for mapping in _mappings(entry):
            if mapping["material"] == old.get("material"):
                mapping["material"] = material
    return entry


def _mappings(primitive: Json) -> list[Json]:
    return list(primitive.get("extensions", {}).get(VARIANTS, {}).get("mappings", ()))


def _own_tangents(layers: Layers, carried: Layers) -> np.ndarray:
    """A baked map fits the tangents that it was baked with, wherever the surface has not turned."""
    normals, old = layers[NORMAL], carried[TANGENT]
    directions = across(old[:, :3].astype(float), normals.astype(float))
    fit = (dots(unit(carried[NORMAL]), normals) > ALIGNED) & directions.any(axis=1)
    kept = np.c_[directions, np.where(old[:, 3] < 0, -1, 1)]
    return np.where(fit[:, None], kept, layers[TANGENT]).astype("<f4")


def _trim(layers: Layers, mesh: Mesh, surface: Surface, needed_uvs: int) -> None:
    """Remove the layers that these faces have only because others do."""
    uvs, colors = (list(numbered(kind, layers)) for kind in ("TEXCOORD", "COLOR"))
    for spare, fillers in ((uvs[needed_uvs:], [(0, 1)]), (colors, [1])):
        for layer in reversed(spare):
            lent = [layers[uvs[0]]] if layer in uvs[1:] else []
            filled = any((layers[layer] == each).all() for each in (*fillers, *lent))
            if layer in surface.accessors or not filled:
                break
            del layers[layer]
    if NORMAL in layers and NORMAL not in surface.accessors and TANGENT not in layers:
        flat = dots(layers[NORMAL], mesh.face_normals[mesh.corner_faces]) > ALIGNED
        if flat.all():
            del layers[NORMAL]
