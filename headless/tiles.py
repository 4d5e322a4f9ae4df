"""UDIM images, which have a file for each tile."""

from pathlib import Path, PureWindowsPath

from bpy.types import Image

from ..cli.files.source import Source

TOKEN = "<UDIM>"


def tile_name(pattern: str, number: int) -> str:
    row, column = divmod(number - 1001, 10)
    return pattern.replace(TOKEN, str(number)).replace("<UVTILE>", f"u{column + 1}_v{row + 1}")


def pack_tiles(image: Image, pattern: str, source: Source, folder: Path) -> bool:
    """Packs those that the model may use, by way of copies in `folder`. False if there is none."""
    if all(tile.is_generated_tile for tile in image.tiles):
        return True
    copies = str(folder / f"{image.session_uid}.{TOKEN}{PureWindowsPath(pattern).suffix}")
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
