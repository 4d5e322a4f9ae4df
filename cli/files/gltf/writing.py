"""A mesh of triangles as one self-contained glTF or GLB file, with a primitive per material."""

from pathlib import Path

import numpy as np

from ....algorithm import Mesh
from ....version import VERSION
from ..materials import Json
from ..parts import Parts, about_own_centers
from .attributes import attributes
from .builder import Builder, printable

GENERATOR = f"Shape Style {VERSION}"


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    builder = Builder({"asset": {"version": "2.0", "generator": GENERATOR}, "scene": 0})
    children = [
        builder.add("nodes", {**_node(builder, name, part), "translation": origin.tolist()})
        for name, part, origin in about_own_centers(mesh, parts)
    ]
    name = printable(path.stem)
    root = {"name": name, "children": children} if parts else _node(builder, name, mesh)
    builder.add("scenes", {"nodes": [builder.add("nodes", root)]})
    return builder.file(path)


def _node(builder: Builder, name: str, mesh: Mesh) -> Json:
    primitives, slots = [], np.unique(mesh.face_materials)
    for slot in slots:
        material = builder.material(mesh.materials[slot])
        faces = mesh.select(mesh.face_materials == slot) if len(slots) > 1 else mesh
        layers = attributes(faces, [builder.tables["materials"][material]])
        primitives.append({**builder.primitive(layers), "material": material})
    return {"name": name, "mesh": builder.add("meshes", {"name": name, "primitives": primitives})}
