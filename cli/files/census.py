"""A file's triangles, counted without holding it in memory, so that a huge one is refused early."""

import os
import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from ...algorithm import InputError
from ...algorithm.pipeline.validation import MOST_TRIANGLES
from .gltf.container import read_tables
from .gltf.scene import count_triangles

BLOCK_BYTES = 1 << 20
STL_HEADER_BYTES, STL_TRIANGLE_BYTES = 84, 50


def glb(file: BinaryIO) -> int:
    return count_triangles(read_tables(file, binary=True))


def gltf(file: BinaryIO) -> int:
    return count_triangles(read_tables(file, binary=False))


def obj(file: BinaryIO) -> int:
    """Stops counting at the limit."""
    total = 0
    for block in _blocks(file):
        if b"f" in block and (total := total + _obj_triangles(block)) > MOST_TRIANGLES:
            break
    return total


def ply(file: BinaryIO) -> int:
    """At least this many: the header counts faces."""
    faces = re.search(rb"^element\s+face\s+(\d+)", file.read(BLOCK_BYTES), re.MULTILINE)
    return int(faces[1]) if faces else 0


def stl(file: BinaryIO) -> int:
    header = file.read(STL_HEADER_BYTES)
    if is_text_stl(header):
        return sum(block.count(b"endfacet") for block in _blocks(file))
    stated = int.from_bytes(header[-4:], "little")
    if os.fstat(file.fileno()).st_size != STL_HEADER_BYTES + STL_TRIANGLE_BYTES * stated:
        raise InputError("the file is cut short, or is not STL")
    return stated


def is_text_stl(data: bytes) -> bool:
    """A binary one's header ends in a count with a zero byte, or it would be gigabytes long."""
    return b"\0" not in data[:STL_HEADER_BYTES]


def unknown(file: BinaryIO) -> int:
    return 0


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
        yield block


def _obj_triangles(lines: bytes) -> int:
    """A face's line has three more words than triangles."""
    text = np.frombuffer(b"\n" + lines + b"\n\n", np.uint8)
    blank = text <= ord(" ")
    words = np.flatnonzero(blank[:-1] > blank[1:]) + 1
    (firsts,) = np.nonzero(text[words - 1] == ord("\n"))
    faces = (text[words[firsts]] == ord("f")) & blank[words[firsts] + 1]
    return int(np.maximum(np.diff(firsts, append=len(words))[faces] - 3, 0).sum())
