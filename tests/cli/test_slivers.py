"""Written faces have area, and leaving out the others opens no crack."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from shape_style.algorithm import Mesh
from shape_style.cli.files import FORMATS, read_mesh, write_mesh
from shape_style.cli.files.slivers import with_area


def is_closed(mesh):
    ends = [map(tuple, each.round(5)) for each in (mesh.points, mesh.points[mesh.next_corners])]
    edges = Counter(zip(*ends, strict=True))
    return all(edges[stop, start] == count for (start, stop), count in edges.items())


def cracked(seed):
    """A cube whose triangles are split at random, each T-junction sealed by a flat triangle."""
    random, cube = np.random.default_rng(seed), trimesh.creation.box()
    vertices, faces, seals = list(cube.vertices), cube.faces.tolist(), []
    for _ in range(8):
        a, b, c = np.roll(faces.pop(random.integers(len(faces))), random.integers(3))
        vertices.append(vertices[a] + random.uniform(0.3, 0.7) * (vertices[b] - vertices[a]))
        middle = len(vertices) - 1
        faces += [(a, middle, c), (middle, b, c)]
        seals.append((a, b, middle))
    mesh = Mesh.from_faces(vertices, faces + seals)
    return replace(mesh, uvs={"UVMap": mesh.points[:, :2]})


@pytest.mark.parametrize("seed", range(10))
def test_a_closed_surface_stays_closed_with_its_uvs(seed):
    mesh, _, _ = with_area(cracked(seed))
    assert mesh.face_areas.min() > 1e-6 and mesh.face_areas.sum() == pytest.approx(6)
    assert is_closed(mesh)
    assert mesh.main_uvs == pytest.approx(mesh.points[:, :2])


@pytest.mark.parametrize("ending", FORMATS)
def test_no_written_face_lacks_area(ending):
    outline = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (3, 0, 0), (3, 1, 0), (0, 1, 0)]
    mesh = Mesh.from_faces(outline, [range(6), (0, 0, 4), (1, 1, 1), (0, 1, 2, 3)])
    write_mesh(mesh, f"out.{ending}")
    back = read_mesh(f"out.{ending}")
    assert back.face_areas.min() > 0.1 and back.face_areas.sum() == pytest.approx(3)
    assert len(np.unique(back.points, axis=0)) == 6


@pytest.mark.parametrize("ending", ["glb", "ply", "stl"])
def test_nor_does_one_that_single_precision_flattens(ending):
    corners = np.array([(0, 0, 0), (1, 0, 0), (0, 1, 0), (0.5, -2e-5, 0)]) + 1000
    write_mesh(Mesh.from_faces(corners, [(0, 1, 2), (1, 0, 3)]), f"out.{ending}")
    assert read_mesh(f"out.{ending}").face_areas.min() > 0.1
