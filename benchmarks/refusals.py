"""How soon the command refuses a target that is just past a limit, under a memory cap. Linux."""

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


def targets(folder: Path) -> Iterator[tuple[str, Path]]:
    """One at a time, as each may be half a gigabyte."""
    obj, stl, glb = (folder / f"target.{ending}" for ending in ("obj", "stl", "glb"))
    with obj.open("wb") as file:
        file.write(VERTEX * (COUNT // 2))
        file.write((b"f" + 3 * CORNER + b"\n") * COUNT)
    yield f"{COUNT:,} triangles, OBJ with UVs and normals", obj
    stl.write_bytes(bytes(80) + COUNT.to_bytes(4, "little") + bytes(50 * COUNT))
    yield f"{COUNT:,} triangles, STL", stl
    corners = 0.01 * np.eye(4, 3)
    vertices = corners + np.random.default_rng(0).random((MOST_PARTS + 1, 1, 3))
    sides = np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    faces = sides + 4 * np.arange(len(vertices))[:, None, None]
    write_mesh(Mesh.from_faces(vertices.reshape(-1, 3), faces.reshape(-1, 3)), glb)
    yield f"{MOST_PARTS + 1:,} loose parts, GLB", glb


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
