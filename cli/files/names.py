"""Telling apart files or materials that would have one name."""

from itertools import count


def unused_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, or `wanted-2` and so on; it joins `taken`. Case is ignored, as many disks do."""
    names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
    name = next(each for each in names if each.casefold() not in taken)
    taken.add(name.casefold())
    return name
