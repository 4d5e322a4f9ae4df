"""Telling apart files or materials that would have one name."""

from itertools import count
from unicodedata import normalize


def folded(name: str) -> str:
    """Equal for one name: Windows ignores case, and macOS stores accents apart from letters."""
    return normalize("NFC", name).casefold()


def unused_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, or `wanted-2` and so on; it joins `taken`. Case is ignored, as many disks do."""
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    name = next(each for each in names if folded(each) not in taken)
    taken.add(folded(name))
    return name
