"""Input past a limit is refused before it is parsed, and ordinary input is counted right."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from plyfile import PlyData, PlyElement
from shape_style.algorithm import InputError, Mesh
from shape_style.algorithm.pipeline.validation import MOST_PARTS, MOST_TRIANGLES, validate
from shape_style.cli.files import FORMATS, census, read_mesh, write_mesh
from shape_style.cli.files.source import MOST_BYTES

TOO_MANY = MOST_TRIANGLES + 1


def sparse_file(path, start, size):
    path.write_bytes(start)
    os.truncate(path, size)


def gltf(path, nodes, corners=3):
    tables = {
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "count": corners, "type": "VEC3"}],
    }
    path.write_text(json.dumps(tables))


def doubling(levels, leaf):
    return [*({"children": [at + 1, at + 1]} for at in range(levels)), leaf]


def quads(path):
    """Fewer faces than the limit, but more triangles."""
    count = TOO_MANY // 2 + 1
    header = f"ply\nelement face {count}\nproperty list uchar int vertex_indices\nend_header\n"
    sparse_file(path, header.encode(), len(header) + 17 * count)


HUGE = {
    "faces.obj": ("triangles", lambda path: path.write_bytes(b"f 1 2 3 4\n" * (TOO_MANY // 2 + 1))),
    "faces.stl": (
        "triangles",
        lambda path: sparse_file(
            path, bytes(80) + TOO_MANY.to_bytes(4, "little"), 84 + 50 * TOO_MANY
        ),
    ),
    "faces.ply": ("triangles", lambda path: path.write_text(f"ply\nelement face {TOO_MANY}\n")),
    "quads.ply": ("triangles", quads),
    "faces.gltf": ("triangles", lambda path: gltf(path, [{"mesh": 0}], 3 * TOO_MANY)),
    "instances.gltf": ("triangles", lambda path: gltf(path, doubling(10, {"mesh": 0}), 30_000)),
    "objects.gltf": ("objects", lambda path: gltf(path, doubling(60, {}))),
    "bytes.obj": ("GB", lambda path: sparse_file(path, b"v 0 0 0", MOST_BYTES + 1)),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a memory cap")
def test_huge_files_are_refused_under_a_memory_cap(box):
    write_mesh(box, "chair.glb")
    for name, (_, write) in HUGE.items():
        write(Path(name))
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (300 << 20,) * 2); "
        "from shape_style.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", script, "transfer", "chair.glb", *HUGE, "-o", "out", "-j", "0"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, Path("out").exists()) == (2, False)
    for line, (name, (limit, _)) in zip(done.stderr.splitlines(), HUGE.items(), strict=True):
        assert name in line and " over " in line and limit in line


@pytest.mark.parametrize("ending", FORMATS)
def test_the_count_is_the_models(box, ending, monkeypatch):
    monkeypatch.setattr(census, "BLOCK_BYTES", 400)
    write_mesh(box, f"box.{ending}")
    with Path(f"box.{ending}").open("rb") as file:
        count = FORMATS[ending].count(file)
    assert count == box.triangle_count


@pytest.mark.parametrize(
    "text",
    [
        "f 1 2 3 4\rf 1 2 3\r",
        "\tf 1 2 3 4 # of a box\n  f 1 2 3",
        "f 1 2 \\\r\n 3 4 5\r\n# f 1 2 3\nfoo 1 2 3\n",
    ],
)
def test_an_obj_is_counted_however_it_is_spelled(text):
    assert census.obj(BytesIO(text.encode())) == 3


@pytest.mark.parametrize("text", [False, True])
def test_a_plys_polygons_are_counted_beside_other_data(text):
    sizes = (3, 7, 4)
    faces = np.array(
        [(np.zeros(n, "u2"), 1, np.zeros(2 * n, "f4")) for n in sizes],
        [("vertex_index", object), ("red", "u1"), ("texcoord", object)],
    )
    elements = [
        PlyElement.describe(np.zeros(5, [("x", "f8"), ("y", "i2")]), "vertex"),
        PlyElement.describe(faces, "face", val_types={"vertex_index": "u2", "texcoord": "f4"}),
        PlyElement.describe(np.zeros(2, [("a", "i4")]), "edge"),
    ]
    PlyData(elements, text).write("mixed.ply")
    with Path("mixed.ply").open("rb") as file:
        assert census.ply(file) == 8


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_pipe_is_not_waited_for():
    os.mkfifo("pipe.obj")
    with pytest.raises(InputError, match="not an ordinary file"):
        read_mesh("pipe.obj")


def strip(count, gap):
    """Squares in a row, each with vertices of its own."""
    square = np.array([[0, 0, 0], [1, 0, 0], [1, 9, 0], [0, 9, 0]])
    vertices = square + np.arange(count)[:, None, None] * [1 + gap, 0, 0]
    return Mesh.from_faces(vertices.reshape(-1, 3), np.arange(4 * count).reshape(-1, 4))


def test_loose_parts_are_limited_but_seams_make_none():
    validate(strip(MOST_PARTS, gap=1))
    validate(strip(MOST_PARTS + 1, gap=0))
    with pytest.raises(InputError, match="over 20,000 loose parts"):
        validate(strip(MOST_PARTS + 1, gap=1))


@pytest.mark.parametrize(
    ("field", "spoil", "cause"),
    [
        ("vertices", lambda values: values * 1e200, "not a finite number"),
        ("vertices", lambda values: values * (1, 0, 0), "no area"),
        ("face_materials", lambda values: values + 1, "material"),
        ("normals", lambda values: values[1:], "normals"),
    ],
)
def test_a_spoiled_mesh_is_refused_with_the_cause(box, field, spoil, cause):
    with pytest.raises(InputError, match=cause):
        validate(replace(box, **{field: spoil(getattr(box, field))}))
