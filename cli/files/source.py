"""A model file, and the files beside it that it may refer to."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from stat import S_ISREG
from typing import BinaryIO

from ...algorithm import InputError
from ...algorithm.geometry.arrays import Bools
from .folder import Folder
from .textures import Texture

MOST_BYTES = 1_000_000_000
MOST_STRAYS = 0.1
"""The share of a whole file's faces or vertices that may be of no use."""
IN_BLENDER = "use `blender --command shape_style` in place of `shape-style`"


def uv_name(number: int = 0) -> str:
    """Layers have the same names in every format, so that two models' layers join."""
    return f"UVMap.{number:03}" if number else "UVMap"


def color_name(number: int = 0) -> str:
    return f"Color.{number:03}" if number else "Color"


class Source:
    """Reads a model, and what it names in its own folder or in a `textures` folder next to that.

    Nothing else is opened: a downloaded model could name any file, and it would end up in the
    output. Every file that was read or looked for is added to `opened`. Each is read once, so a
    result is made from the same bytes as the model was.
    """

    def __init__(self, path: Path, opened: set[Path]) -> None:
        self.path = path
        self.warnings: list[str] = []
        self._opened = opened
        self._contents: dict[Path, bytes] = {}
        self._textures: dict[str, Texture | None] = {}

    @property
    def data(self) -> bytes:
        return self.read(self.path)

    @cached_property
    def _folder(self) -> Folder:
        return Folder(self.path.parent)

    def read(self, path: Path) -> bytes:
        if path not in self._contents:
            with self.open(path) as file:
                self._contents[path] = file.read()
        return self._contents[path]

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

    def find(self, name: str, anywhere: bool = False) -> Path | None:
        """The file that `name` means; with `anywhere`, also in a subfolder of another name."""
        path = self._folder.find(name) or (self._folder.search(name) if anywhere else None)
        self._opened.update([path] if path else self._folder.vacancies(name))
        return path

    def find_texture(self, name: str) -> Path | None:
        path = self.find(name, anywhere=True)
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
        except InputError as error:
            raise InputError(f"texture {name} {error}") from error
        except (OSError, SyntaxError, ValueError):
            self.warn(f"texture {name} is not a readable image, and is left out")
            return None

    def sound_faces(self, broken: Bools, flaw: str) -> Bools:
        """(F,) all but those `broken`. Like Blender we skip an odd one, but many mean damage."""
        if broken.mean() > MOST_STRAYS:
            raise InputError(flaw)
        if broken.any():
            self.warn(f"{flaw}; such faces ({broken.sum()}) are left out")
        return ~broken

    def warn(self, message: str) -> None:
        self.warnings.append(f"{self.path}: {message}")
