"""UDIM images, which have a file for each tile."""

from pathlib import Path, PureWindowsPath

from bpy.types import Image

from ..cli.files.source import Source
from ..scene.convert.images import UDIM_TOKEN, is_generated, tile_name


def pack_tiles(image: Image, pattern: str, source: Source, folder: Path) -> bool:
    """Packs those that the model may use, by way of copies in `folder`. False if there is none."""
    if all(is_generated(image, tile) for tile in image.tiles):
        return True
    copies = str(folder / f"{image.session_uid}.{UDIM_TOKEN}{PureWindowsPath(pattern).suffix}")
    missing = []
    for tile in image.tiles:
        if path := source.find_texture(tile_name(pattern, tile.number)):
            Path(tile_name(copies, tile.number)).write_bytes(source.read(path))
        else:
            missing.append(tile.number)
    if len(missing) == len(image.tiles):
        return False
    for number in missing:
        image.tiles.remove(image.tiles.get(number))
    image.filepath = copies
    image.pack()
    return True
