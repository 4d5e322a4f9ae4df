"""The line syntax that OBJ and MTL share."""

import re
from collections.abc import Iterator


def statements(data: bytes) -> Iterator[tuple[int, str, str]]:
    """Each line's number, keyword and the rest of it, without comments."""
    pending = ""
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        line, pending = pending + line.strip(), ""
        if line.startswith("#") or not line:
            continue
        if line.endswith("\\"):
            pending = line[:-1] + " "
            continue
        keyword, *rest = line.split(maxsplit=1)
        yield number, keyword, "".join(rest)


def words(values: str) -> list[str]:
    """Numbers up to a comment. Names are not cut like this: they may hold a #."""
    return values.partition("#")[0].split()


def one_word(name: str) -> str:
    return re.sub(r"\s", "_", name)
