"""A mesh as named objects, for the formats that have them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Bools, Floats, Ints
from .names import unused_name

Parts = Mapping[str, Bools]
"""Each object's faces (F,), by its name. With none, the mesh is one object."""


def named_parts(names: Sequence[str], face_parts: Ints | None) -> Parts:
    """`face_parts` (F,) indexes `names`, which may repeat."""
    taken: set[str] = set()
    used = () if face_parts is None else np.unique(face_parts)
    return {unused_name(names[part], taken): face_parts == part for part in used}


def about_own_centers(mesh: Mesh, parts: Parts) -> Iterator[tuple[str, Mesh, Floats]]:
    """Each part's name, its faces measured from the middle of their box, and that middle."""
    for name, faces in parts.items():
        part = mesh.select(faces)
        center = part.bounds.mean(axis=0)
        yield name, replace(part, vertices=part.vertices - center), center
