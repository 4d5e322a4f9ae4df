"""The contact sheet that a folder run ends with."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

from ...algorithm import Mesh
from ..files.textures import png
from ..picture import Tile, beside, render
from ..picture.lighting import BACKDROP_SRGB
from ..picture.sheet import stacked
from ..report import Outcome

COLUMNS, ROWS = 4, 12


def pages(
    path: Path, title: str, exemplar: Mesh, cells: Sequence[Path | Outcome], size: int
) -> Iterator[tuple[Path, bytes]]:
    """One at a time, each led by the exemplar. A cell is a target's picture, or why it has none."""
    first = Tile(render(exemplar, (2 * size, size)), title, "Exemplar").draw()
    room = COLUMNS * ROWS - 1
    for page, start in enumerate(range(0, len(cells), room), 1):
        images = [first, *(_cell(each, size) for each in cells[start : start + room])]
        rows = [beside(images[at : at + COLUMNS]) for at in range(0, len(images), COLUMNS)]
        yield path.with_stem(f"{path.stem}-{page}") if page > 1 else path, png(stacked(rows))


def _cell(cell: Path | Outcome, size: int) -> Image.Image:
    if isinstance(cell, Path):
        with Image.open(cell, formats=["PNG"]) as image:
            return image.convert("RGB")
    blank = Image.new("RGB", (2 * size, size), BACKDROP_SRGB)
    cause = str(cell.reason).removeprefix(f"{cell.target}: ")
    return Tile(blank, f"{cell.status.capitalize()}: {Path(cell.target).name}", cause).draw()
