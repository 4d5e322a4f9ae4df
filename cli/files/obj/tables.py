"""An OBJ file's statements, sorted by keyword so that NumPy can read each kind in one go."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ....algorithm.geometry.arrays import Floats, Ints
from ..numbers import as_shares, columns, words
from .statements import statements


@dataclass
class Table:
    """The statements of one keyword: each one's line number, and the rest of its line."""

    lines: list[int] = field(default_factory=list)
    rests: list[str] = field(default_factory=list)

    def count_before(self, lines: Sequence[int] | Ints) -> Ints:
        """(n,) how many of these statements come before each of `lines`."""
        return np.searchsorted(self.lines, lines)


def read_tables(data: bytes) -> defaultdict[str, Table]:
    tables: defaultdict[str, Table] = defaultdict(Table)
    for line, keyword, rest in statements(data):
        table = tables[keyword]
        table.lines.append(line)
        table.rests.append(rest)
    return tables


def positions(rests: Sequence[str]) -> Floats:
    """(n, 3) the first three numbers of each."""
    return columns(rests, (0, 1, 2))


def uvs(rests: Sequence[str]) -> Floats:
    """(n, 2); v may be left out."""
    return columns([rest + " 0" for rest in rests], (0, 1))


def colors(rests: Sequence[str]) -> Floats | None:
    """(n, 3) what follows each position, or NaN; None if nothing ever does."""
    given = [row for row, rest in enumerate(rests) if len(words(rest)) >= 6]
    if not given:
        return None
    values = np.full((len(rests), 3), np.nan)
    values[given] = as_shares(columns([rests[row] for row in given], (3, 4, 5)))
    return values


def polypaint(data: bytes, count: int) -> Floats | None:
    """(count, 3) the colors that ZBrush writes in comments, each after a byte of mask."""
    digits = b"".join(re.findall(rb"#MRGB ((?:[0-9a-fA-F]{8})+)", data))
    values = np.frombuffer(bytes.fromhex(digits.decode()), np.uint8).reshape(-1, 4)
    return values[:, 1:] / 255 if len(values) == count else None


def faces(rests: Sequence[str]) -> tuple[Ints, Ints]:
    """Their sizes (F,), and each corner's vertex, UV and normal (C, 3) as written; 0 is none."""
    rows = ["/0/0\n".join([*words(rest), ""]) for rest in rests]
    text = "".join(rows).replace("//", "/0/").replace("//", "/0/")
    corners = columns(text.split(), (0, 1, 2), "/")
    corners[~(np.abs(corners) < 2**53)] = 0
    return np.array([row.count("\n") for row in rows], dtype=int), corners.astype(int)
