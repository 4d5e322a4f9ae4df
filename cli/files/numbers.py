"""Numbers as exporters really write them."""

import re
from collections.abc import Sequence

import numpy as np

from ...algorithm.geometry.arrays import Floats

WINDOWS_NAN = r"1\.#[A-Za-z]\w*|nan\(\w*\)"
"""How Microsoft's C library prints what is not finite: 1.#QNAN, -1.#IND00, -nan(ind)."""
_COMMENT = re.compile(r"(?<!1\.)#.*")
_NUMBER = re.compile(r"([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)[fF,;]?", re.ASCII)
BRIGHTEST = 2
"""Colors from 0 to 1 may overshoot a little. Beyond this they are from 0 to 255."""


def words(values: str) -> list[str]:
    """Numbers up to a comment. Names are not cut like this: they may hold a #."""
    return (_COMMENT.sub("", values) if "#" in values else values).split()


def number(word: str) -> float:
    """NaN for anything but a finite number. A decimal comma is a decimal point."""
    found = _NUMBER.fullmatch(word)
    value = float(found[1].replace(",", ".")) if found else np.nan
    return value if np.isfinite(value) else np.nan


def columns(lines: Sequence[str], which: tuple[int, ...], between: str | None = None) -> Floats:
    """(n, k) those words of each line, as `number` reads them. Only a flaw makes this slow."""
    try:
        values = np.loadtxt(
            [it or "-" for it in lines], delimiter=between, usecols=which, ndmin=2, comments=None
        )
    except ValueError:
        rows = (
            (line.split(between) if between else words(line)) + [""] * (which[-1] + 1)
            for line in lines
        )
        values = np.array([[number(row[column]) for column in which] for row in rows])
    return values.reshape(-1, len(which))


def as_shares(colors: Floats) -> Floats:
    """Colors from 0 to 1, or from 0 to 255, as the former."""
    return colors / 255 if colors[np.isfinite(colors)].max(initial=0) > BRIGHTEST else colors


def finite(values: Floats, otherwise: float) -> Floats:
    """With `otherwise` for each value that single precision cannot hold."""
    usable = np.abs(values) <= np.finfo(np.float32).max
    return values if usable.all() else np.where(usable, values, otherwise)
