"""The line syntax that OBJ and MTL share."""

import re
from collections.abc import Iterator

NAMING = ("usemtl", "newmtl", "o", "g")


def lines_of(data: bytes) -> list[str]:
    """Names in an old code page keep their bytes, so they stay apart and can be written back."""
    text = data.decode("utf-8-sig", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def text_of(lines: list[str]) -> bytes:
    return "\n".join(lines).encode(errors="surrogateescape")


def statements(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each line's number, keyword and the rest of it, without comments."""
    pending: list[str] = []
    for number, line in enumerate([*lines_of(data), ""], 1):
        line = line.strip()
        if line.endswith("\\") and _goes_on(line):
            pending.append(line[:-1])
            continue
        if pending:
            line, pending = " ".join([*pending, line]).strip(), []
        if line and not line.startswith("#"):
            keyword, *rest = line.split(maxsplit=1)
            yield number, keyword, "".join(rest)


def _goes_on(line: str) -> bool:
    """A backslash at the end joins the next line, unless it is the last letter of a name."""
    said = line.split()
    return not line.startswith("#") and (said[0] not in NAMING or said[-1] == "\\")


def one_word(name: str) -> str:
    """A name that every reader takes whole. A backslash at its end would swallow the next line."""
    return re.sub(r"[\s\x00-\x1f\ud800-\udc7f\udd00-\udfff]|^#|\\$", "_", name) or "_"
