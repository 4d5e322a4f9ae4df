"""The picture of a run: the exemplar, and each target beside what became of it."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from ..algorithm import Mesh, Transfer
from .files.textures import png
from .picture import Tile, beside, grid, render
from .picture.sheet import stacked


def target_tiles(name: str, target: Mesh, result: Transfer, size: int) -> list[Tile]:
    """The target, then its alternatives, all through one camera."""
    frame = np.concatenate([target.points, *(each.mesh.points for each in result.alternatives)])
    before = Tile(render(target, size, frame=frame), name, "Target")
    after = [
        Tile(
            render(each.mesh, size, frame=frame),
            f"{'Best' if rank == 1 else f'Alternative {rank}'}: style gain {each.gain:.0%}",
            "; ".join(each.changes),
        )
        for rank, each in enumerate(result.alternatives, 1)
    ]
    return [before, *(after or [Tile(before.picture, "Unchanged", result.reason or "")])]


def row_png(tiles: Sequence[Tile]) -> bytes:
    return png(grid([tiles]))


def by_target(name: str, exemplar: Mesh, rows: Sequence[bytes], size: int) -> bytes:
    """A PNG with the exemplar before each of the targets' `row_png`."""
    first = Tile(render(exemplar, size), name, "Exemplar").draw()
    return png(stacked([beside([first, Image.open(BytesIO(row))]) for row in rows]))
