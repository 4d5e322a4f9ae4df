"""A PLY file's header: what it declares, and a spelling of it that plyfile takes."""

import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from typing import BinaryIO

from ...algorithm import InputError

MOST_BYTES = 1 << 20
KEYWORDS = (b"format", b"comment", b"obj_info", b"element", b"property")
_END = re.compile(rb"[\r\n][ \t]*end_header[ \t]*(?:\r\n|\n|\r|\Z)")


@dataclass(frozen=True)
class Element:
    """`properties` are the words of each: a type and a name, or "list", two types and a name."""

    count: int
    properties: list[list[str]]


@dataclass(frozen=True)
class Header:
    """`size` is the bytes that it takes in the file."""

    lines: list[str]
    size: int

    @classmethod
    def read(cls, file: BinaryIO) -> "Header":
        return cls.of(file.read(MOST_BYTES))

    @classmethod
    def of(cls, data: bytes) -> "Header":
        """Takes any line breaks, and skips lines that mean nothing, as Blender does."""
        if not data[:6].removeprefix(BOM_UTF8).startswith(b"ply"):
            raise InputError("not a PLY file, or not saved as plain text")
        end = _END.search(data)
        size = end.end() if end else len(data)
        lines = (line.strip() for line in data[:size].splitlines())
        return cls([_ascii(line) for line in lines if line.startswith(KEYWORDS)], size)

    @property
    def is_text(self) -> bool:
        return any(line.split()[:2] == ["format", "ascii"] for line in self.lines)

    @property
    def elements(self) -> dict[str, Element]:
        found: dict[str, Element] = {}
        for keyword, *words in map(str.split, self.lines):
            if keyword == "element" and len(words) == 2 and words[1].isdecimal():
                found[words[0]] = Element(int(words[1]), [])
            elif keyword == "property" and found and len(words) >= 2:
                next(reversed(found.values())).properties.append(words)
        return found

    @property
    def has_faces(self) -> bool:
        return any(it.count for name, it in self.elements.items() if name in ("face", "tristrips"))

    def encode(self) -> bytes:
        return "\n".join(["ply", *self.lines, "end_header", ""]).encode()


def _ascii(line: bytes) -> str:
    """plyfile takes only ASCII, but comments name files and programs in any script."""
    return line.decode(errors="replace").encode("ascii", "xmlcharrefreplace").decode()
