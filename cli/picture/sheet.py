"""Pictures with captions, laid out in rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw, ImageFont

from ..console import printable
from .lighting import BACKDROP_SRGB

CAPTION_HEIGHT = 64
INK, FAINT_INK = (44, 40, 36), (118, 111, 102)


@dataclass(frozen=True)
class Tile:
    picture: Image.Image
    title: str
    note: str = ""

    def draw(self) -> Image.Image:
        width, height = self.picture.size
        image = Image.new("RGB", (width, height + CAPTION_HEIGHT), BACKDROP_SRGB)
        image.paste(self.picture)
        pen = ImageDraw.Draw(image)
        for text, size, ink, top in ((self.title, 18, INK, 4), (self.note, 14, FAINT_INK, 29)):
            font, text = ImageFont.load_default(size), printable(text)
            while text[3:] and pen.textlength(text, font) > width - 16:
                text = text.removesuffix("...")[:-1] + "..."
            pen.text((width / 2, height + top), text, ink, font, anchor="ma")
        return image


def beside(images: Sequence[Image.Image]) -> Image.Image:
    """Side by side, centered on one line."""
    height = max(image.height for image in images)
    row = Image.new("RGB", (sum(image.width for image in images), height), BACKDROP_SRGB)
    left = 0
    for image in images:
        row.paste(image, (left, (height - image.height) // 2))
        left += image.width
    return row


def stacked(strips: Sequence[Image.Image]) -> Image.Image:
    """Strips of one height, from the top down; a short one leaves its end blank."""
    width, height = max(strip.width for strip in strips), strips[0].height
    sheet = Image.new("RGB", (width, height * len(strips)), BACKDROP_SRGB)
    for number, strip in enumerate(strips):
        sheet.paste(strip, (0, number * height))
    return sheet


def grid(rows: Sequence[Sequence[Tile]]) -> Image.Image:
    """Rows of tiles of one size."""
    return stacked([beside([tile.draw() for tile in row]) for row in rows])
