"""Draws each slider of some models at full travel: `flows_picture.py OUT.png MODEL...`."""

import sys

import numpy as np
from shape_style.algorithm import SliderSettings
from shape_style.algorithm.pipeline.sliders import dragged, find_sliders
from shape_style.cli.files import read_mesh
from shape_style.cli.picture import Tile, grid, render

SIZE = (160, 190)


def row(path: str) -> list[Tile]:
    mesh = read_mesh(path)
    sliders = find_sliders(mesh, SliderSettings(loops=True))
    poses = {"Original": mesh}
    poses |= {name: dragged(mesh, sliders, {name: 1}) for name in sliders.meanings}
    frame = np.concatenate([each.vertices for each in poses.values()])
    return [Tile(render(each, SIZE, frame=frame), title) for title, each in poses.items()]


if __name__ == "__main__":
    grid([row(path) for path in sys.argv[2:]]).quantize(255).save(sys.argv[1], optimize=True)
