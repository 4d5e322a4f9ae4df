"""How a borrowed part is fitted to its site (section 6), by the names in the table of roles."""

from collections.abc import Callable

from ...parts.element import Element
from ...parts.shape import Shape
from . import bases, boards, bodies, fitting, lamp_bases, legs, posts, shade, uprights, wall
from .site import Fitted, Site

Fitter = Callable[[Site, Shape, Element, float], Fitted]
"""Given a site, the exemplar, its element and a thickness. Raises `Refusal`."""

FITTERS: dict[str, Fitter] = {
    "legs": legs.stand_on,
    "underframe": bases.underframe,
    "plate": lamp_bases.plate,
    "feet": lamp_bases.feet,
    "stem": posts.stem,
    "posts": posts.posts,
    "board": boards.board,
    "back": bodies.back,
    "frame": bodies.frame,
    "fitting": fitting.reseat,
    "shade": shade.hang,
    "upright": uprights.upright,
    "wall": wall.rewall,
    "lid": uprights.lid,
    "limb": uprights.limb,
    "grip": uprights.grip,
}
SECTIONED = ("legs", "underframe", "feet", "stem", "posts", "frame", "upright", "shade")
"""These thicken each member of what they fit. Other pieces are thickened once they are in place."""
