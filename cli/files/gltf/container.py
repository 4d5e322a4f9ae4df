"""The envelope of a glTF file: its JSON tables and, in a GLB, the binary chunk after them."""

import json
import os
import struct
from typing import BinaryIO

from ....algorithm import InputError
from ..materials import Json

HEADER, CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
MAGIC = b"glTF"


def read_tables(file: BinaryIO, binary: bool) -> Json:
    """Leaves `file` at the chunk after the tables."""
    if not binary:
        return dict(json.load(file))
    magic, version, length = HEADER.unpack(file.read(HEADER.size).ljust(HEADER.size))
    if (magic, version) != (MAGIC, 2):
        raise InputError("not a GLB file of version 2")
    if length > os.fstat(file.fileno()).st_size:
        raise InputError("the file is cut short")
    return dict(json.loads(read_chunk(file)))


def read_chunk(file: BinaryIO) -> bytes:
    """Empty at the end of the file."""
    header = file.read(CHUNK.size)
    return header and file.read(CHUNK.unpack(header)[0])


def glb(tables: Json, data: bytes) -> bytes:
    """`data` is padded to a multiple of four bytes already."""
    text = json.dumps(tables, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = [CHUNK.pack(len(text), b"JSON"), text, CHUNK.pack(len(data), b"BIN\0"), data]
    return b"".join([HEADER.pack(MAGIC, 2, HEADER.size + sum(map(len, chunks))), *chunks])
