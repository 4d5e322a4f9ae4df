"""A model file, and the files beside it that it may refer to."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath
from stat import S_ISREG
from typing import BinaryIO

from ...algorithm import InputError
from .textures import Texture

UV_MAPS = ("UVMap", "UVMap.001")
COLORS = "Color"
"""Layers have the same names in every format, so that two models' layers join."""

MOST_BYTES = 1_000_000_000
IN_BLENDER = "use `blender --command shape_style` in place of `shape-style`"


class Source:
    """Reads a model, and what it names in its own folder or in a `textures` folder next to that.

    Nothing else is opened: a downloaded model could name any file, and it would end up in the
    output. Every file that was read or looked for is added to `opened`.
    """

    def __init__(self, path: Path, opened: set[Path]) -> None:
        self.path = path
        self.warnings: list[str] = []
        self._opened = opened
        self._textures: dict[str, Texture | None] = {}

    @cached_property
    def data(self) -> bytes:
        return self.read(self.path)

    def read(self, path: Path) -> bytes:
        with self.open(path) as file:
            return file.read()

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        subject = "" if path == self.path else f"{path.name} "
        try:
            status = path.stat()
            if not S_ISREG(status.st_mode):
                raise InputError(f"{subject}is not an ordinary file")
            if status.st_size > MOST_BYTES:
                raise InputError(f"{subject}is over {MOST_BYTES / 1e9:g} GB; simplify it first")
            if not status.st_size and path == self.path:
                raise InputError("the file is empty")
            self._opened.add(path)
            with path.open("rb") as file:
                yield file
        except OSError as error:
            raise InputError(f"{subject}cannot be read ({error.strerror})") from error

    def find(self, name: str) -> Path | None:
        """The file at `name`, or else of that name beside the model: many paths are stale."""
        folder = self.path.parent.resolve()
        allowed = (folder, folder.parent / "textures", folder.parent / "Textures")
        for place in _places(folder, PureWindowsPath(name)):
            path = place.resolve()
            if any(path.is_relative_to(each) for each in allowed):
                self._opened.add(path)
                if path.is_file():
                    return path
        return None

    def find_texture(self, name: str) -> Path | None:
        path = self.find(name)
        if path is None:
            self.warn(f"texture {name} is not in the model's folder, and is left out")
        return path

    def texture(self, name: str) -> Texture | None:
        """The image file `name`; None, with a warning, if there is no such image."""
        if name not in self._textures:
            path = self.find_texture(name)
            self._textures[name] = self.image(self.read(path), name) if path else None
        return self._textures[name]

    def image(self, data: bytes, name: str) -> Texture | None:
        try:
            return Texture.of(data)
        except OSError:
            self.warn(f"texture {name} is not a readable image, and is left out")
            return None

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.path}: {message}")


def _places(folder: Path, written: PureWindowsPath) -> Iterator[Path]:
    yield folder / written.as_posix()
    yield folder / written.name
    # A model from Windows or macOS need not spell a name in its file's case.
    yield from sorted(it for it in folder.iterdir() if it.name.lower() == written.name.lower())
