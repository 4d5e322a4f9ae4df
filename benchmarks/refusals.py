"""How soon the command refuses a target that is just past a limit, under a memory cap. Linux."""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from shape_style.algorithm import Mesh
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.pipeline.validation import MOST_PARTS, MOST_TRIANGLES
from shape_style.cli.files import write_mesh

CAP_BYTES = 500_000_000
COUNT = MOST_TRIANGLES + 1
CORNER = b" 1234567/1234567/1234567"
VERTEX = b"v 0.123456 0.123456 0.123456\nvt 0.123456 0.123456\nvn 0.1234 0.1234 0.1234\n"
FACET = (
    b"facet normal 0 0 1\nouter loop\n" + 3 * b"vertex 0.12345 0.12345 0.12345\n"
) + b"endloop\nendfacet\n"
QUADS = COUNT // 2 + 1


def ply(form: str, vertex: bytes, quad: bytes) -> list[bytes]:
    properties = "".join(f"property float {name}\n" for name in ("x", "y", "z", "nx", "ny", "nz"))
    header = (
        f"ply\nformat {form} 1.0\nelement vertex {QUADS}\n{properties}element face {QUADS}\n"
        "property list uchar int vertex_indices\nend_header\n"
    )
    return [header.encode(), vertex * QUADS, quad * QUADS]


def gltf() -> list[bytes]:
    size = 36 * COUNT
    tables = {
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * COUNT, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": size}],
        "buffers": [{"byteLength": size, "uri": "data:;base64," + "AAAA" * (size // 3)}],
    }
    return [json.dumps(tables).encode()]


TOO_MANY_TRIANGLES = {
    "OBJ with UVs and normals": lambda: [VERTEX * QUADS, (b"f" + 3 * CORNER + b"\n") * COUNT],
    "STL": lambda: [bytes(80), COUNT.to_bytes(4, "little"), bytes(50 * COUNT)],
    "STL as text": lambda: [b"solid\n", FACET * COUNT, b"endsolid\n"],
    "PLY of quads": lambda: ply("binary_little_endian", bytes(24), b"\4" + bytes(16)),
    "PLY of quads as text": lambda: ply(
        "ascii", 6 * b"0.12345 " + b"\n", b"4" + 4 * b" 1234567" + b"\n"
    ),
    "glTF with its data inside": gltf,
}


def targets(folder: Path) -> Iterator[tuple[str, Path]]:
    """One at a time, as each may be half a gigabyte."""
    for title, content in TOO_MANY_TRIANGLES.items():
        path = folder / f"target.{title.split()[0].lower()}"
        with path.open("wb") as file:
            file.writelines(content())
        yield f"{COUNT:,} triangles, {title}", path
    corners = 0.01 * np.eye(4, 3)
    vertices = corners + np.random.default_rng(0).random((MOST_PARTS + 1, 1, 3))
    sides = np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    faces = sides + 4 * np.arange(len(vertices))[:, None, None]
    mesh = Mesh.from_faces(vertices.reshape(-1, 3), faces.reshape(-1, 3))
    for ending in ("glb", "obj", "ply", "stl"):
        write_mesh(mesh, path := folder / f"target.{ending}")
        yield f"{MOST_PARTS + 1:,} loose parts, {ending.upper()}", path


def main() -> None:
    print("| Refused | File, MB | Wall s | CPU s |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        exemplar = Path(name, "chair.glb")
        write_mesh(furniture_set()["Chair"], exemplar)
        for title, path in targets(Path(name)):
            command = [sys.executable, "-m", "shape_style.cli.main", "transfer", exemplar, path]
            started, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
            done = subprocess.run(
                [*command, "-o", Path(name, "new.glb")],
                capture_output=True,
                text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES,) * 2),
            )
            seconds = time.perf_counter() - started
            busy = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
            if done.returncode != 2 or "has over" not in done.stderr:
                sys.exit(f"{title}: not refused as it should be\n{done.stderr}")
            print(f"| {title} | {path.stat().st_size / 1e6:.0f} | {seconds:.2f} | {busy:.2f} |")
            path.unlink()


if __name__ == "__main__":
    main()
