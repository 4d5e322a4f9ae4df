"""Plain words for an element, from its job and its place."""

import numpy as np

from .element import Element
from .roles import ROLES, SUPPORTS
from .shape import Shape

WORDS = {
    "ear": "handle",
    "grip": "handle",
    "mount": "base",
    "slab": "slab side",
    "infill": "slat",
    "wall": "body",
    "wall and lid": "body and lid",
    "blade": "working end",
    "loose": "loose thing",
    "shadow": "shadow plane",
    "unknown": "part",
    "upright": "upright",
    "pilaster": "corner post",
    "finial": "finial",
    "carving": "carving",
    "posts": "posts",
    "slats": "slats",
    "lamp": "whole lamp",
    "whole": "whole model",
}
PLURALS = {"foot": "feet", "shelf": "shelves", "mattress": "mattresses", "body": "bodies"}
STUBBY = 3.0
"""A leg that is shorter than this many times its width is a foot."""
SIDES = (("left", "", "right"), ("front", "", "rear"))


def name_of(shape: Shape, element: Element, count: int = 1) -> str:
    """Such as "the back" or "4 legs"."""
    noun = _noun(shape, element)
    return f"the {noun}" if count == 1 else f"{count} {_plural(noun)}"


def placed_names(shape: Shape) -> list[str]:
    """A different name for each element, such as "front left leg"."""
    names = [_noun(shape, each) for each in shape.elements]
    for noun in set(names):
        alike = [index for index, name in enumerate(names) if name == noun]
        sides = np.array([shape.elements[index].side for index in alike], dtype=int)
        for index, side in zip(alike, sides, strict=True):
            places = (SIDES[a][side[a] + 1] for a in (1, 0) if np.ptp(sides[:, a]))
            names[index] = " ".join(filter(None, (*places, noun)))
    return [
        f"{name} {names[:index].count(name) + 1}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _plural(noun: str) -> str:
    *words, last = noun.split()
    return " ".join([*words, PLURALS.get(last, last.removesuffix("s") + "s")])


def _noun(shape: Shape, element: Element) -> str:
    job = element.job
    if job in ("legs", "underframe"):
        supports = shape.parts_of(element, *SUPPORTS)
        largest = max(supports, key=lambda each: each.area, default=None)
        return _plural(_noun(shape, largest)) if largest and supports[1:] else "base"
    if job == "leg" and element.size[2] < STUBBY * element.size[:2].min():
        return "foot"
    if job == "front":
        return "door" if element.size[2] > element.size[0] else "drawer"
    headboard = shape.frame.kind == "bed" and "back" in (job, element.assembly)
    owner = "headboard" if headboard else element.assembly
    if job == "back" or job not in (*ROLES, *WORDS):
        return owner or job
    return f"{owner} {WORDS.get(job, job)}".strip()
