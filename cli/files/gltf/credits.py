"""Whose work a glTF file is."""

import json
from collections.abc import Iterable
from io import BytesIO

from .container import MAGIC, glb, read_chunk, read_tables

SEPARATOR = "; "


def credit_of(data: bytes) -> str:
    """Its copyright or, failing that, the same as Sketchfab states it."""
    asset = read_tables(BytesIO(data), binary=False).get("asset", {})
    extras = asset["extras"] if isinstance(asset.get("extras"), dict) else {}
    stated = (str(extras[key]) for key in ("author", "license", "source") if key in extras)
    return str(asset.get("copyright") or ", ".join(stated))


def credited(data: bytes, credits: Iterable[str]) -> bytes:
    """The file with those `credits` as its copyright. A result that is restyled repeats none."""
    lines = dict.fromkeys(line for each in credits for line in each.split(SEPARATOR) if line)
    if not lines:
        return data
    file = BytesIO(data)
    tables = read_tables(file, binary=False)
    tables["asset"]["copyright"] = SEPARATOR.join(lines)
    if data.startswith(MAGIC):
        return glb(tables, read_chunk(file))
    return json.dumps(tables, indent=1).encode()
