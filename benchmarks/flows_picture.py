"""Draws each slider of some models at full travel: `flows_picture.py OUT.png MODEL...`."""

import sys

import numpy as np
from shape_style.algorithm.pipeline.sliders import find_sliders, moved
from shape_style.cli.files import read_mesh
from shape_style.cli.picture import Tile, grid, render

SIZE = (190, 210)


def row(path: str) -> list[Tile]:
    mesh = read_mesh(path)
    sliders = find_sliders(mesh)
    poses = {"Original": mesh}
    poses |= {name: moved(mesh, sliders.offsets({name: 1})) for name in sliders.meanings}
    poses["sturdy -1"] = moved(mesh, sliders.offsets({"sturdy": -1}))
    frame = np.concatenate([each.vertices for each in poses.values()])
    return [Tile(render(each, SIZE, frame=frame), title) for title, each in poses.items()]


if __name__ == "__main__":
    grid([row(path) for path in sys.argv[2:]]).quantize(255).save(sys.argv[1], optimize=True)
