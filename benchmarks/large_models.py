"""Write the demo chair and table, with UVs and normals, made dense or covered in loose studs."""

import argparse
from pathlib import Path

import numpy as np
from shape_style.algorithm import Material, Mesh
from shape_style.algorithm.demo import furniture_set
from shape_style.algorithm.demo.modelling import turned
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.geometry.topology import loose_parts, weld
from shape_style.cli.files import write_mesh


def subdivided(mesh: Mesh, triangles: int) -> Mesh:
    """The same surface, each triangle cut into enough equal ones to make at least `triangles`."""
    n = int(np.ceil(np.sqrt(triangles / mesh.triangle_count)))
    cells = [(i, j) for i in range(n) for j in range(n - i)]
    tiles = [[(i, j), (i + 1, j), (i, j + 1)] for i, j in cells]
    tiles += [[(i + 1, j), (i + 1, j + 1), (i, j + 1)] for i, j in cells if i + j < n - 1]
    shares = np.reshape(tiles, (-1, 2)) / n
    weights = np.column_stack([1 - shares.sum(axis=1), shares])

    def carry(values: np.ndarray) -> np.ndarray:
        return (weights @ values[mesh.triangle_corners]).reshape(-1, values.shape[1])

    points, parents = carry(mesh.points), mesh.triangle_faces.repeat(n * n)
    sizes = np.full(len(parents), 3)
    return weld(mesh.rebuilt(points, np.arange(len(points)), sizes, parents, carry))


def studded(mesh: Mesh, parts: int) -> Mesh:
    """With brass studs on its sides, until it has this many loose parts."""
    dome = np.array([(0, 0.003), (0.5, 0.0026), (0.85, 0.0016), (1, 0.0005)])
    brass = Material("Brass", (0.8, 0.6, 0.2, 1.0), metallic=1.0)
    upright = 1e-9 + (np.abs(mesh.face_normals[:, 2]) < 0.5)
    spots = sample(mesh, parts - loose_parts(mesh).max() - 1, upright)
    studs = [
        turned(point - 0.0005 * normal, point + 0.002 * normal, dome, brass, sides=8)
        for point, normal in zip(spots.points, spots.normals, strict=True)
    ]
    return join([mesh, *studs])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="gets chair.glb and table.glb")
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--triangles", type=int)
    size.add_argument("--parts", type=int)
    options = parser.parse_args()
    for name in ("Chair", "Table"):
        mesh = furniture_set()[name]
        large = (
            studded(mesh, options.parts) if options.parts else subdivided(mesh, options.triangles)
        )
        write_mesh(large, options.folder / f"{name.lower()}.glb")


if __name__ == "__main__":
    main()
