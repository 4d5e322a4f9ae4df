"""How often a moved, reordered or blemished pair of models gives the clean pair's result.

The list is a CSV file with `id`, `exemplar` and `target` columns, its paths relative to itself.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial import cKDTree
from shape_style.algorithm import Alternative, Mesh, Settings, transfer
from shape_style.algorithm.analysis.orientation.heading import about_z
from shape_style.algorithm.geometry.arrays import runs
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.sampling import sample
from shape_style.cli.files import read_mesh
from shape_style.training.tables import read_rows

APART = 0.015
"""A sample this far from the other result, over its diagonal, is off it."""
MOST_APART = 0.02


def placement(linear: np.ndarray, shift: np.ndarray | float = 0) -> np.ndarray:
    return np.vstack([np.column_stack([linear, np.full(3, shift)]), [0, 0, 0, 1]])


PLACEMENTS: dict[str, Callable[[Generator], np.ndarray]] = {
    "moved": lambda random: placement(np.eye(3), random.normal(0, 5000, 3)),
    "scaled": lambda random: placement(np.eye(3) * 10 ** random.uniform(-3, 3)),
    "turned": lambda random: placement(about_z(random.uniform(0, 2 * np.pi))),
    "mirrored": lambda random: placement(np.diag([-1.0, 1, 1])),
    "Y up": lambda random: placement(np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])),
}


def reordered(mesh: Mesh, random: Generator) -> Mesh:
    """Faces and vertices shuffled, and each triangle begun at another corner."""
    faces, vertices = random.permutation(mesh.face_count), random.permutation(len(mesh.vertices))
    sizes = mesh.face_sizes[faces]
    steps = runs(random.integers(3, size=len(faces)) * (sizes == 3), sizes) % sizes.repeat(sizes)
    mesh = replace(
        mesh, vertices=mesh.vertices[vertices], corners=np.argsort(vertices)[mesh.corners]
    )
    return mesh.from_corners(mesh.face_starts[faces].repeat(sizes) + steps, sizes)


def flipped(mesh: Mesh, share: float, random: Generator) -> Mesh:
    return mesh.rewound(random.random(mesh.face_count) < share)


def doubled(mesh: Mesh, random: Generator) -> Mesh:
    faces = np.arange(mesh.face_count)
    return mesh.select(np.append(faces, faces[random.random(len(faces)) < 0.3]))


def two_sided(mesh: Mesh, random: Generator) -> Mesh:
    faces = np.arange(2 * mesh.face_count)
    return mesh.select(faces % mesh.face_count).rewound(faces < mesh.face_count)


def split(mesh: Mesh, random: Generator) -> Mesh:
    """Each face with vertices of its own."""
    return replace(mesh, vertices=mesh.points, corners=np.arange(len(mesh.corners)))


def littered(mesh: Mesh, random: Generator) -> Mesh:
    """With far stray vertices, and faces that are lines or points."""
    start, end = mesh.bounds[1] + random.normal(0, 30, (2, 3)) * np.ptp(mesh.bounds, axis=0)
    vertices = [start, (start + end) / 2, end, end, end, 2 * end]
    return join([mesh, Mesh.from_faces(vertices, [(0, 1, 2), (2, 3, 4)], mesh.materials[0])])


BLEMISHES: dict[str, Callable[[Mesh, Generator], Mesh]] = {
    "reordered": reordered,
    "inside out": lambda mesh, random: flipped(mesh, 1, random),
    "a third of the faces flipped": lambda mesh, random: flipped(mesh, 1 / 3, random),
    "doubled faces": doubled,
    "doubled parts": lambda mesh, random: join([mesh, mesh]),
    "two-sided": two_sided,
    "split": split,
    "strays and slivers": littered,
}


def varied(mesh: Mesh, name: str, random: Generator) -> tuple[Mesh, np.ndarray]:
    """The mesh after one of `PLACEMENTS` or `BLEMISHES`, and the (4, 4) that moved it."""
    if name in BLEMISHES:
        return BLEMISHES[name](mesh, random), np.eye(4)
    matrix = PLACEMENTS[name](random)
    return mesh.transformed(matrix), matrix


def best(exemplar, target) -> Alternative | None:
    return next(iter(transfer(exemplar, target, Settings(alternatives=1)).alternatives), None)


def share_apart(one: Mesh, other: Mesh) -> float:
    """The larger share of either surface that lies off the other."""
    reach = APART * np.linalg.norm(np.ptp(one.bounds, axis=0))
    points = [sample(mesh, 40_000).points for mesh in (one, other)]
    return max(
        np.isinf(cKDTree(there).query(here[::20], distance_upper_bound=reach)[0]).mean()
        for here, there in (points, points[::-1])
    )


def agreement(clean: Alternative | None, found: Alternative | None, matrix: np.ndarray):
    """Whether two results have the same edits, and whether they have the same surface."""
    if clean is None or found is None:
        return clean is found, clean is found
    apart = share_apart(clean.mesh.transformed(matrix), found.mesh)
    return set(clean.changes) == set(found.changes), apart < MOST_APART


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--every", type=int, default=4, help="take every so many pairs")
    parser.add_argument("--only", nargs="+", choices=[*PLACEMENTS, *BLEMISHES])
    options = parser.parse_args()
    rows = read_rows(options.pairs)[:: options.every]
    tallies = {name: {} for name in options.only or [*PLACEMENTS, *BLEMISHES]}
    for seed, row in enumerate(rows):
        models = [read_mesh(options.pairs.parent / row[role]) for role in ("exemplar", "target")]
        clean = best(*models)
        for name, tally in tallies.items():
            random = np.random.default_rng(seed)
            (exemplar, _), (target, matrix) = (varied(mesh, name, random) for mesh in models)
            tally[row["id"]] = agreement(clean, best(exemplar, target), matrix)
    print(f"{f'Of {len(rows)} pairs, both models':32}Same edits  Same surface  Others")
    for name, tally in tallies.items():
        edits, surfaces = np.sum(list(tally.values()), axis=0)
        others = " ".join(pair for pair, same in tally.items() if not all(same))
        print(f"{name:32}{edits:10}{surfaces:14}  {others}")


if __name__ == "__main__":
    main()
