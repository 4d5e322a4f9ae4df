"""The envelope of a glTF file: its JSON tables and, in a GLB, the binary chunk after them."""

import json
import os
import struct
from codecs import BOM_UTF8
from typing import Any, BinaryIO

from ....algorithm import InputError
from ..materials import Json
from .schema import check

HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
MAGIC = b"glTF"


def read_tables(file: BinaryIO, binary: bool) -> Json:
    """Leaves `file` at the chunk after the tables. Its content outranks what `binary` expects."""
    start = file.read(HEADER.size)
    if not start.startswith(MAGIC):
        if binary and not start.removeprefix(BOM_UTF8).lstrip().startswith(b"{"):
            raise InputError("not a GLB file of version 2")
        return parse_tables(start + file.read())
    _, version, length = HEADER.unpack(start.ljust(HEADER.size))
    if version != 2:
        raise InputError("not a GLB file of version 2")
    if length > file.seek(0, os.SEEK_END):
        raise InputError("the file is cut short")
    file.seek(HEADER.size)
    return parse_tables(read_chunk(file).rstrip(b"\0"))


def parse_tables(text: bytes) -> Json:
    """Tables that have the form of glTF's, so that nothing else need doubt them."""
    try:
        tables = json.loads(text)
        if b"null" in text:
            tables = _without_nulls(tables)
    except UnicodeDecodeError as error:
        raise InputError("not a readable glTF file: its text is not UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a readable glTF file: its JSON is not valid ({error})") from error
    check(tables)
    return dict(tables)


def read_chunk(file: BinaryIO) -> bytes:
    """Empty at the end of the file."""
    header = file.read(CHUNK.size)
    if len(header) < CHUNK.size:
        return b""
    start, size = file.tell(), file.seek(0, os.SEEK_END)
    file.seek(start)
    return file.read(min(CHUNK.unpack(header)[0], size))


def glb(tables: Json, data: bytes) -> bytes:
    """`data` is padded to a multiple of four bytes already."""
    text = json.dumps(tables, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = [CHUNK.pack(len(text), b"JSON"), text]
    if data:
        chunks += [CHUNK.pack(len(data), b"BIN\0"), data]
    return b"".join([HEADER.pack(MAGIC, 2, HEADER.size + sum(map(len, chunks))), *chunks])


def _without_nulls(value: Any) -> Any:
    """Some exporters write null for what they leave out."""
    if isinstance(value, list):
        return [_without_nulls(each) for each in value]
    if not isinstance(value, dict):
        return value
    given = ((name, each) for name, each in value.items() if each is not None)
    return {name: each if name == "extras" else _without_nulls(each) for name, each in given}
