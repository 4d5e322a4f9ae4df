"""A file's triangles, counted without holding it in memory, so that a huge one is refused early."""

import mmap
import os
import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from ...algorithm import InputError
from ...algorithm.geometry.arrays import Bools
from ...algorithm.pipeline.validation import MOST_TRIANGLES
from .gltf.container import MAGIC, parse_tables, read_tables
from .gltf.scene import count_triangles
from .ply_header import Element, Header

BLOCK_BYTES = 1 << 18
"""Small enough to stay in the processor's cache while it is gone through several times."""
STL_HEADER_BYTES, STL_TRIANGLE_BYTES = 84, 50
PLY_BYTES = {"char": 1, "short": 2, "double": 8, "int8": 1, "int16": 2, "float64": 8}
"""Of the types that do not take four, less the "u" of the unsigned."""
PLY_LISTS = {"vertex_indices": 1, "vertex_index": 1, "texcoord": 2}
"""The items for each corner. Any other list is taken to have four, the most that make sense."""


def glb(file: BinaryIO) -> int:
    return count_triangles(read_tables(file, binary=True))


def gltf(file: BinaryIO) -> int:
    """Embedded data is stepped over: it may be nearly all of the file."""
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text:
        if text[: len(MAGIC)] == MAGIC:
            return glb(file)
        kept, at = [], 0
        while (start := text.find(b";base64,", at)) >= 0 and (end := text.find(b'"', start)) > 0:
            skipped = end - start > BLOCK_BYTES
            kept.append(text[at : start if skipped else end])
            at = end
        return count_triangles(parse_tables(b"".join([*kept, text[at:]])))


def obj(file: BinaryIO) -> int:
    return _up_to_limit(_obj_triangles(block) for block in _blocks(file) if b"f" in block)


def ply(file: BinaryIO) -> int:
    """The header counts faces, and the room that is left for their lists tells their corners."""
    header = Header.read(file)
    elements = header.elements
    faces = elements.get("face", Element(0, []))
    lists = [it for each in elements.values() if each.count for it in each.properties if it[2:]]
    if faces.count > MOST_TRIANGLES or not lists or any(it not in faces.properties for it in lists):
        return faces.count

    def size(kind: str) -> int:
        return 1 if header.is_text else PLY_BYTES.get(kind.removeprefix("u"), 4)

    def fixed(element: Element) -> int:
        return element.count * sum(size(it[1] if it[2:] else it[0]) for it in element.properties)

    room = os.fstat(file.fileno()).st_size - header.size
    if header.is_text:
        file.seek(header.size)
        room = sum(int(np.count_nonzero(_word_starts(b" " + each))) for each in _blocks(file))
    corner = sum(size(it[2]) * PLY_LISTS.get(it[-1], 4) for it in lists)
    return max((room - sum(map(fixed, elements.values()))) // corner - 2 * faces.count, faces.count)


def stl(file: BinaryIO) -> int:
    header = file.read(STL_HEADER_BYTES)
    if is_text_stl(header):
        file.seek(0)
        return _up_to_limit(map(_stl_triangles, _blocks(file)))
    stated = int.from_bytes(header[-4:], "little")
    if os.fstat(file.fileno()).st_size != STL_HEADER_BYTES + STL_TRIANGLE_BYTES * stated:
        raise InputError("the file is cut short, or is not STL")
    return stated


def is_text_stl(data: bytes) -> bool:
    """A binary one's header ends in a count with a zero byte, or it would be gigabytes long."""
    return b"\0" not in data[:STL_HEADER_BYTES]


def unknown(file: BinaryIO) -> int:
    return 0


def _up_to_limit(counts: Iterable[float]) -> int:
    total = 0.0
    for count in counts:
        if (total := total + count) > MOST_TRIANGLES:
            break
    return round(total)


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    while block := file.read(BLOCK_BYTES) + file.readline(BLOCK_BYTES):
        yield block


def _word_starts(text: bytes) -> Bools:
    """(n - 1,) which bytes, after the first, start a word."""
    blank = np.frombuffer(text, np.uint8) <= ord(" ")
    return blank[:-1] > blank[1:]


def _stl_triangles(lines: bytes) -> float:
    """Of a facet's words, only its three "vertex" have an x."""
    return int(np.count_nonzero(np.frombuffer(lines, np.uint8) | 32 == ord("x"))) / 3


def _obj_triangles(lines: bytes) -> int:
    """A face's statement has two more words after its keyword than triangles."""
    if b"#" in lines:
        lines = re.sub(rb"#[^\r\n]*", b"", lines)
    if b"\\" in lines:
        lines = re.sub(rb"\\\r?\n", b" ", lines)
    lines = b"\n" + lines.replace(b"\r", b"\n") + b"\n"
    text = np.frombuffer(lines, np.uint8)
    words = np.flatnonzero(_word_starts(lines)) + 1
    firsts = np.searchsorted(words, np.flatnonzero(text == ord("\n")))
    counts = np.diff(firsts)
    keywords = words[firsts[:-1][counts > 3]]
    faces = (text[keywords] == ord("f")) & (text[keywords + 1] <= ord(" "))
    return int((counts[counts > 3][faces] - 3).sum())
