"""The picture of a run: the exemplar, and each target beside what became of it."""

import numpy as np

from ..algorithm import Mesh, Transfer
from .files.textures import png
from .picture import Tile, beside, grid, render
from .picture.sheet import CAPTION_HEIGHT

TILE = 400


class Sheet:
    """Keeps pictures, not meshes, so that a long run's memory stays small."""

    def __init__(self, name: str, exemplar: Mesh) -> None:
        self._name, self._exemplar = name, exemplar
        self.rows: list[list[Tile]] = []

    def add(self, name: str, target: Mesh, result: Transfer) -> None:
        self.rows.append(_tiles(name, target, result))

    def by_target(self) -> bytes:
        """A PNG with a row for each target: the exemplar, the target, its alternatives."""
        exemplar = self._exemplar_tile(TILE, TILE)
        return png(grid([[exemplar, *row] for row in self.rows]))

    def as_set(self) -> bytes:
        """A PNG with the exemplar large, beside the targets over their best results."""
        pairs = grid([[row[column] for row in self.rows] for column in (0, 1)])
        exemplar = self._exemplar_tile(3 * TILE // 2, pairs.height - CAPTION_HEIGHT)
        return png(beside([exemplar.draw(), pairs]))

    def _exemplar_tile(self, width: int, height: int) -> Tile:
        return Tile(render(self._exemplar, (width, height)), self._name, "Exemplar")


def _tiles(name: str, target: Mesh, result: Transfer) -> list[Tile]:
    """The target, then its alternatives, all through one camera."""
    frame = np.concatenate([target.points, *(each.mesh.points for each in result.alternatives)])
    before = Tile(render(target, TILE, frame=frame), name, "Target")
    after = [
        Tile(
            render(each.mesh, TILE, frame=frame),
            f"{'Best' if rank == 1 else f'Alternative {rank}'}: style gain {each.gain:.0%}",
            "; ".join(each.changes),
        )
        for rank, each in enumerate(result.alternatives, 1)
    ]
    return [before, *(after or [Tile(before.picture, "Unchanged", result.reason or "")])]
