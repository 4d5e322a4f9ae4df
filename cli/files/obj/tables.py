"""An OBJ file's statements, sorted by keyword so that NumPy can read each kind in one go."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import StringIO
from typing import TypeVar

import numpy as np

from ....algorithm import InputError
from ....algorithm.geometry.arrays import Floats, Ints
from .statements import statements, words

Parsed = TypeVar("Parsed")


@dataclass
class Table:
    """The statements of one keyword: each one's line number, and the rest of its line."""

    lines: list[int] = field(default_factory=list)
    rests: list[str] = field(default_factory=list)

    def parsed(self, parse: Callable[[Sequence[str]], Parsed]) -> Parsed:
        """Where `parse` fails, halving the table finds the line to blame."""
        try:
            return parse(self.rests)
        except ValueError as error:
            if len(self.rests) == 1:
                raise self.invalid(0) from error
            middle = len(self.rests) // 2
            for half in (slice(middle), slice(middle, None)):
                Table(self.lines[half], self.rests[half]).parsed(parse)
            raise

    def invalid(self, row: int) -> InputError:
        return InputError(f"line {self.lines[row]} is not valid OBJ: {self.rests[row]:.60}")

    def count_before(self, lines: Sequence[int] | Ints) -> Ints:
        """(n,) how many of these statements come before each of `lines`."""
        return np.searchsorted(self.lines, lines)


def read_tables(data: bytes) -> defaultdict[str, Table]:
    tables: defaultdict[str, Table] = defaultdict(Table)
    for number, keyword, rest in statements(data):
        table = tables[keyword]
        table.lines.append(number)
        table.rests.append(rest)
    return tables


def positions(rests: Sequence[str]) -> Floats:
    """(n, 3) the first three numbers of each."""
    return _columns(rests, (0, 1, 2))


def uvs(rests: Sequence[str]) -> Floats:
    """(n, 2); v may be left out."""
    return _columns([rest.partition("#")[0] + " 0" for rest in rests], (0, 1))


def colors(rests: Sequence[str]) -> Floats | None:
    """(n, 3) what follows each position, or white; None if nothing ever does."""
    given = [row for row, rest in enumerate(rests) if len(words(rest)) >= 6]
    if not given:
        return None
    values = np.ones((len(rests), 3))
    values[given] = _columns([rests[row] for row in given], (3, 4, 5))
    return values


def faces(rests: Sequence[str]) -> tuple[Ints, Ints]:
    """Their sizes (F,), and each corner's vertex, UV and normal (C, 3) as written; 0 is none."""
    rows = ["/0/0\n".join([*words(rest), ""]) for rest in rests]
    text = "".join(rows).replace("//", "/0/").replace("//", "/0/")
    corners = np.loadtxt(StringIO(text), int, delimiter="/", usecols=(0, 1, 2), ndmin=2)
    return np.array([row.count("\n") for row in rows], dtype=int), corners.reshape(-1, 3)


def _columns(rests: Sequence[str], columns: tuple[int, ...]) -> Floats:
    values = np.loadtxt(rests, usecols=columns, ndmin=2).reshape(-1, len(columns))
    if len(values) != len(rests):
        raise ValueError("a statement has no numbers")
    return values
