"""Models colored by their elements or by compatibility, and the files that they go to."""

import math
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..algorithm import InputError, Material, Mesh, Segmentation
from ..algorithm.geometry.arrays import Floats
from ..algorithm.geometry.srgb import to_linear
from .files import Saver, format_of

if TYPE_CHECKING:
    from PIL.Image import Image

TILE = 400
KEY_WIDTH, KEY_HEIGHT = 100, 24


def colored(model: Segmentation, colors: Floats, names: list[str]) -> Mesh:
    """With a material for each of the cells' `names`, in that cell's sRGB color (K, 3)."""
    labels, firsts, slots = np.unique(names, return_index=True, return_inverse=True)
    linear = to_linear(colors)
    materials = tuple(
        Material(str(label), (red, green, blue, 1.0), roughness=0.9)
        for label, (red, green, blue) in zip(labels, linear[firsts].tolist(), strict=True)
    )
    mesh, faces = model.surface.as_mesh(), slots[model.surface.labels]
    return replace(mesh, materials=materials, face_materials=faces, face_tags=None)


def element_label(model: Segmentation, element: int) -> str:
    return "dressing" if element < 0 else f"{element} {model.names[element]}"


def add_outputs(parser: ArgumentParser, what: str) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        action="append",
        default=[],
        metavar="OUT",
        help=f"{what}; may be given more than once",
    )


def check_outputs(saver: Saver, outputs: list[Path]) -> None:
    """Each is a picture or a model file, and none is an input."""
    for path in outputs:
        if not is_picture(path):
            format_of(path)
        saver.check(path)


def checked_level(model: Segmentation, level: int | None, default: int) -> int:
    if level is not None and not 0 <= level <= model.depth:
        raise InputError(f"--level must be from 0 to {model.depth} for this model")
    return default if level is None else level


def is_picture(path: Path) -> bool:
    return path.suffix.lower() == ".png"


def with_roles(sheet: "Image", roles: list[str]) -> "Image":
    """Each role's color and name under a sheet."""
    from PIL import ImageDraw, ImageFont

    from ..algorithm.pipeline.workbench.coloring import role_color
    from .picture.sheet import INK

    across = sheet.width // KEY_WIDTH
    page = _lengthened(sheet, KEY_HEIGHT * math.ceil(len(roles) / across) + 8)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    left = (sheet.width - KEY_WIDTH * min(len(roles), across)) // 2 + 8
    for place, role in enumerate(roles):
        row, column = divmod(place, across)
        x, y = left + KEY_WIDTH * column, sheet.height + KEY_HEIGHT * row
        pen.rectangle((x, y, x + 14, y + 14), tuple(round(255 * c) for c in role_color(role)))
        pen.text((x + 20, y + 7), role, INK, font, anchor="lm")
    return page


def with_legend(sheet: "Image") -> "Image":
    """The scale of compatibility under a sheet, with the threshold marked."""
    from PIL import Image, ImageDraw, ImageFont

    from ..algorithm.pipeline.workbench.coloring import heat_colors
    from ..algorithm.pipeline.workbench.views import THRESHOLD_SCORE
    from .picture.sheet import INK

    length, top = TILE, sheet.height + 8
    left = (sheet.width - length) // 2
    page = _lengthened(sheet, 64)
    bar = (255 * heat_colors(np.linspace(0, 1, length))).astype(np.uint8)
    page.paste(Image.fromarray(np.tile(bar, (16, 1, 1))), (left, top))
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(14)
    mark = left + THRESHOLD_SCORE * length
    pen.line([(mark, top - 4), (mark, top + 20)], INK, 2)
    for x, text in ((left, "Unsuited"), (mark, "Threshold"), (left + length, "Same job")):
        pen.text((x, top + 24), text, INK, font, anchor="ma")
    return page


def _lengthened(sheet: "Image", rows: int) -> "Image":
    from PIL import Image

    page = Image.new(
        "RGB", (sheet.width, sheet.height + rows), sheet.getpixel((0, sheet.height - 1))
    )
    page.paste(sheet)
    return page
