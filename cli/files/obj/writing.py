"""A mesh as an OBJ file, with its MTL and images beside it."""

from pathlib import Path

import numpy as np

from ....algorithm import Mesh
from ....algorithm.geometry.arrays import Floats, Ints
from ....algorithm.geometry.srgb import to_srgb
from ..names import unused_name
from ..parts import Parts
from ..rows import distinct_rows
from .mtl_writing import encode_library
from .placing import laid_out
from .statements import one_word, text_of


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    library = path.with_suffix(".mtl")
    lines = [f"mtllib {library.name}"]
    placed, layouts = laid_out(mesh)
    layout, corners = _list_corners(placed, lines)
    taken: set[str] = set()
    names = {
        slot: unused_name(one_word(mesh.materials[slot].name), taken)
        for slot in np.unique(mesh.face_materials)
    }
    for title, faces in (parts or {path.stem: np.ones(mesh.face_count, dtype=bool)}).items():
        lines.append(f"o {one_word(title)}")
        for slot in np.unique(mesh.face_materials[faces]):
            lines.append(f"usemtl {names[slot]}")
            own = faces & (mesh.face_materials == slot)
            rows = "\n".join("f" + layout * size for size in mesh.face_sizes[own].tolist())
            lines.append(rows % tuple(corners[own[mesh.corner_faces]].ravel().tolist()))
    materials = {name: (mesh.materials[slot], layouts[slot]) for slot, name in names.items()}
    return {**encode_library(materials, library), path: text_of([*lines, ""])}


def _list_corners(mesh: Mesh, lines: list[str]) -> tuple[str, Ints]:
    """Add the vertices, UVs and normals to `lines`.

    Returns how a face names a corner, such as " %d//%d", and those numbers (C, 1 to 3).
    """
    vertices = mesh.points
    if mesh.colors:
        vertices = np.hstack([vertices, to_srgb(next(iter(mesh.colors.values())))[:, :3]])
    # By number too: vertices that only coincide stay apart.
    first, labels = distinct_rows(np.c_[mesh.corners, vertices[:, 3:]].astype(float))
    numbers: list[Ints] = [labels]
    lines.append(_rows("v", vertices[first], digits=9))
    layout = " %d"
    for keyword, values in (("vt", next(iter(mesh.uvs.values()), None)), ("vn", mesh.normals)):
        layout += "/" if values is None else "/%d"
        if values is not None:
            first, labels = distinct_rows(values.round(6))
            numbers.append(labels)
            lines.append(_rows(keyword, values[first].round(6), digits=7))
    return layout.rstrip("/"), np.column_stack(numbers) + 1


def _rows(keyword: str, values: Floats, digits: int) -> str:
    layout = keyword + f" %.{digits}g" * values.shape[1]
    return "\n".join([layout] * len(values)) % tuple((values + 0.0).ravel().tolist())
