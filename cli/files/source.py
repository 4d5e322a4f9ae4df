"""A model file, and the files beside it that it may refer to."""

from pathlib import Path, PureWindowsPath

from ...algorithm import InputError
from .textures import Texture

UV_MAPS = ("UVMap", "UVMap.001")
COLORS = "Color"
"""Layers have the same names in every format, so that two models' layers join."""


class Source:
    """Reads a model, and what it names in its own folder or in a `textures` folder next to that.

    Nothing else is opened: a downloaded model could name any file, and it would end up in the
    output. Every file read is added to `opened`.
    """

    def __init__(self, path: Path, opened: set[Path]) -> None:
        self.path = path
        self.warnings: list[str] = []
        self._opened = opened
        self._textures: dict[str, Texture | None] = {}
        self.data = self.read(path)
        if not self.data:
            raise InputError(f"{path}: the file is empty")

    def read(self, path: Path) -> bytes:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror})") from error
        self._opened.add(path)
        return data

    def find(self, name: str) -> Path | None:
        """The file at `name`, or else of that name beside the model: many paths are stale."""
        folder = self.path.parent.resolve()
        allowed = (folder, folder.parent / "textures", folder.parent / "Textures")
        written = PureWindowsPath(name)
        for relative in (written.as_posix(), written.name):
            path = (folder / relative).resolve()
            if any(path.is_relative_to(each) for each in allowed) and path.is_file():
                return path
        return None

    def texture(self, name: str) -> Texture | None:
        """The image file `name`; None, with a warning, if there is no such image."""
        if name not in self._textures:
            path = self.find(name)
            if path is None:
                self.warn(f"texture {name} is not in the model's folder, and is left out")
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
