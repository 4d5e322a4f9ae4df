"""A model's finishes by role: frame, surface, soft and metal, and which parts wear which."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from ..geometry.arrays import Bools, Floats, Ints
from ..parts.element import Element
from ..parts.roles import among
from ..parts.shape import Shape
from .duties import BOARDS, DUTIES, HARD, duties_of, serving
from .finish import Finish
from .looks import Look, Paintwork
from .names import FINISHES
from .quiet import quiet
from .reuse import finish_of
from .spots import Spots

SPOTS = 3000
LEAST_UPHOLSTERY = 0.03
"""Less of the seen surface than this is a slip of the labeller's, or a pad under a foot."""
LEAST_FRAME = 0.003
MOST_DOUBT = 0.25
DISTINCT = 1.3
LEAST_SECOND = 0.25
"""The share of a model's boards that makes a second hard look its surface."""


@dataclass(frozen=True, eq=False)
class Scheme:
    """No finish is read from the `banned` elements."""

    shape: Shape
    banned: tuple[Element, ...] = ()
    _made: dict[Look | str, Finish] = field(default_factory=dict, init=False)

    def finish(self, name: str) -> Finish:
        """One of `FINISHES`: the model's own, or else a quiet one. Each is made when first used."""
        look = self.looks[name]
        if (look or name) not in self._made:
            self._made[look or name] = self._make(name, look)
        return self._made[look or name]

    def name_for(self, duty: str) -> str | None:
        """The finish that a part with one of `DUTIES` gets; None if it keeps its own."""
        if duty in BOARDS:
            return self._on_boards(duty)
        if duty == "blades":
            return "metal" if self._serving("blades").any() else None
        names = {"members": "frame", "upholstery": "soft", "shades": "soft", "hardware": "metal"}
        return names.get(duty)

    @property
    def has_shade(self) -> bool:
        return self._look_on("shades", least=LEAST_UPHOLSTERY) is not None

    @cached_property
    def looks(self) -> dict[str, Look | None]:
        """By the names in `FINISHES`."""
        soft = self._look_on("upholstery", "shades", least=LEAST_UPHOLSTERY)
        hard = self._serving(*HARD)
        if soft and (soft.shown & hard).sum() > (soft.shown & soft.among).sum():
            soft = None  # A seat of the frame's wood is not padded, whatever its form.
        if soft:  # Fabric that runs on over a rail is no frame, but legs may be of its color.
            bare = hard & ~soft.shown
            hard = bare if bare.mean() > LEAST_FRAME else hard & self._on_legs
        # A pad that was taken for a board would upholster a whole room, so doubt disqualifies.
        firm = hard & (self._softness < MOST_DOUBT)
        hard = firm if firm.mean() > LEAST_FRAME else hard
        members, boards = hard & self._serving("members"), hard & self._serving(*BOARDS)
        frame = self._paintwork.commonest(members if members.mean() > LEAST_FRAME else hard)
        surface = frame and self._surface(frame, boards)
        if frame and surface is frame:  # One wood, which is best read where it is widest.
            frame = surface = self._paintwork.commonest(hard & (frame.gaps <= DISTINCT))
        found = frame, surface, soft, self._metal(frame, surface)
        return dict(zip(FINISHES, found, strict=True))

    @cached_property
    def _paintwork(self) -> Paintwork:
        return Paintwork.at(Spots.on(self.shape.mesh, duties_of(self.shape).seen + 0.01, SPOTS))

    @property
    def _softness(self) -> Floats:
        return duties_of(self.shape).soft[self._paintwork.spots.faces]

    @property
    def _on_legs(self) -> Bools:
        parts = duties_of(self.shape).parts[self._paintwork.spots.faces]
        return among(self.shape.anatomy.grouping.roles[parts], "leg", "pedestal", "stem", "mount")

    def _serving(self, *duties: str) -> Bools:
        return serving(self._kinds, *duties)

    @cached_property
    def _kinds(self) -> Ints:
        """(n,) each spot's index in `DUTIES`."""
        shape, spots = self.shape, self._paintwork.spots
        kinds, points = duties_of(shape).kinds[spots.faces], spots.blend(shape.mesh.points)
        for each in self.banned:
            inside = shape.proxy.lifted(each.region).holds(spots.faces, points, spots.normals)
            kinds[inside] = DUTIES.index("contents")
        return kinds

    def _look_on(self, *duties: str, least: float = 0.0) -> Look | None:
        own = self._serving(*duties)
        return self._paintwork.commonest(own) if own.mean() > least else None

    def _surface(self, frame: Look, boards: Bools) -> Look | None:
        """A second look that is on many of its boards, or on most of its top."""
        if self.shape.with_job("seat") and frame.is_wooden and not frame.is_metal:
            return frame  # What else a wooden chair has there is cane, rush or hide.
        for own, share in ((boards, LEAST_SECOND), (boards & self._serving("tops"), 0.6)):
            other = self._paintwork.commonest(own & (frame.gaps > DISTINCT))
            enough = other and other.own.sum() > max(share * own.sum(), LEAST_UPHOLSTERY * SPOTS)
            if other and enough and self._softness[other.shown].mean() < MOST_DOUBT:
                return other
        if frame.is_metal and (frame.shown & boards).mean() < LEAST_SECOND:
            return None
        return frame

    def _metal(self, *hard: Look | None) -> Look | None:
        fitting = self._look_on("hardware", "blades", least=1 / SPOTS)
        if fitting:
            return next((each for each in hard if each and each.shown[fitting.typical]), fitting)
        metal = (self._paintwork.values[:, 4] > 0.5) & ~self._serving("contents", "upholstery")
        known = next((each for each in hard if each and each.is_metal), None)
        return known or (self._paintwork.commonest(metal) if metal.mean() > LEAST_FRAME else None)

    def _on_boards(self, duty: str) -> str:
        """As the model has it on such boards. A case is of wood rather than of marble or steel."""
        frame, surface = self.looks["frame"], self.looks["surface"]
        if frame is None or surface is None or frame is surface:
            return "surface"
        kin = {"fronts": ["panels"], "panels": ["fronts"], "shelves": ["panels"]}.get(duty, [])
        for own in map(self._serving, (duty, *kin)):
            framed, surfaced = ((own & each.shown).mean() for each in (frame, surface))
            if max(framed, surfaced) > LEAST_UPHOLSTERY:
                return "frame" if framed > surfaced else "surface"
        ranks = [(not e.is_metal, e.is_wooden, e.shown.sum()) for e in (frame, surface)]
        return "frame" if duty != "tops" and ranks[0] > ranks[1] else "surface"

    def _make(self, name: str, look: Look | None) -> Finish:
        if look:
            first = next(each for each in FINISHES if self.looks[each] is look)
            return finish_of(self.shape, look, first)
        if name == "surface" and not self.looks["frame"]:
            return self.finish("frame")
        known = next((each for each in FINISHES if self.looks[each]), None)
        return quiet(name, self.finish(known) if known else Finish.plain("", np.full(3, 0.5), 0.5))

    def __bool__(self) -> bool:
        """Whether the model offers any finish: one all of glass does not."""
        return any(self.looks.values())

    @cached_property
    def worn(self) -> list[str | None]:
        """The `name_for` each of `DUTIES`."""
        return [self.name_for(duty) for duty in DUTIES]


@lru_cache(maxsize=3)
def scheme_of(shape: Shape, banned: tuple[Element, ...], /) -> Scheme:
    return Scheme(shape, banned)
