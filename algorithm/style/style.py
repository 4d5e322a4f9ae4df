"""What an exemplar offers besides its parts: the manner in which it is built."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..parts.shape import Shape
from .sections import Section, section_of

CARRYING = ("leg", "runner", "upright", "stem")
OTHER_MEMBERS = ("post", "stretcher", "rail", "infill", "crest", "slab", "pedestal")
BOARDS = ("top", "panel")
ROD, BEAM = 0.032, 0.075
"""In meters: a member is slighter than the first, or stouter than the second."""
BEND = 3.0
"""A tube's bends, in its widths."""


@dataclass(frozen=True, eq=False)
class Style:
    shape: Shape

    @cached_property
    def member(self) -> int | None:
        """The hard member that says most about it: of those that carry it, the most visible."""
        shape, samples = self.shape, self.shape.surface.samples
        shown = samples.areas * shape.surface.seen
        for jobs in (CARRYING, OTHER_MEMBERS, BOARDS):
            hard = (each for each in shape.with_job(*jobs) if each.softness < 0.5)
            for each in sorted(hard, key=lambda each: -shown[each.mask].sum().round(4))[:2]:
                if section_of(each):
                    return shape.elements.index(each)
        return None

    @cached_property
    def section(self) -> Section | None:
        return None if self.member is None else section_of(self.shape.elements[self.member])

    @property
    def is_of_rods(self) -> bool:
        return bool(self.section and self.section.width < ROD * self.shape.meter)

    @property
    def is_of_beams(self) -> bool:
        return bool(self.section and self.section.width > BEAM * self.shape.meter)

    @cached_property
    def is_of_hoops(self) -> bool:
        """Whether its legs run on along the floor. A trestle's stand midway on their feet."""
        shape, depth = self.shape, self.shape.surface.size[1]
        supports = shape.with_job("leg", "slab", "pedestal")
        standing = (each for each in supports if each.size[2] > shape.hip / 2)
        trestle = any(not each.side[1] and each.size[1] < 0.7 * depth for each in standing)
        samples = shape.surface.samples[shape.has("leg", "runner")]
        floor = samples.points[
            samples.points[:, 2] < (2 * self.section.width if self.section else 0), 1
        ]
        run = len(np.unique((floor * 16 / depth) // 1)) / 16
        filled = any(not each.assembly for each in shape.with_job("infill"))
        return bool(
            run > 0.6 and not (trestle or filled or self.is_of_beams or shape.is_loose_part)
        )

    def bend(self, width: float) -> float:
        """The radius of a hoop's corners, if its bar has this width."""
        return BEND * width if self.section and self.section.is_round else 0.0


@lru_cache(maxsize=8)
def style_of(shape: Shape) -> Style:
    return Style(shape)
