"""Addition: parts of the exemplar join the target, where it has a place for them (section 3)."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from ...assembly.assembly import Assembly, Change, Piece
from ...assembly.refusal import NO_PLACE, Refusal
from ...measures.style import StyleMeasure
from ...parts.element import Element
from ...parts.shape import Shape
from ...parts.table import row
from ...style.style import style_of
from . import aprons, backs, columns, crests, fittings, frames, mouldings, pads, panels

MOST_COPIES = 24
PLACERS: dict[str, Callable[[Shape, Element, Assembly], Iterable[Piece]]] = {
    "column": columns.columns,
    "bedpost": columns.bedposts,
    "headboard": backs.headboards,
    "back rail": backs.back_rails,
    "frame": frames.frames,
    "band": frames.bands,
    "hoop": frames.side_hoops,
    "crest": crests.crests,
    "panel": panels.panels,
    "side panel": panels.side_panels,
    "apron": aprons.aprons,
    "base moulding": mouldings.base_mouldings,
    "cap": mouldings.caps,
    "seat pad": pads.seat_pads,
    "back pad": pads.back_pads,
    "handle": fittings.handles,
    "finial": fittings.finials,
    "carving": fittings.carvings,
}
"""By what the table of roles says that a part `adorns` as."""
SWEPT = ("frame", "band", "hoop")
"""These need only a section, which is that of the style's own member."""
PADS = {"seat pad": "seat", "back pad": "back"}
"""These are no ornaments: each upholsters the target's part with that job."""
SAME_PLACE = {
    **dict.fromkeys(("column", "hoop", "frame"), ("column", "hoop", "frame")),
    **dict.fromkeys(("bedpost", "headboard"), ("bedpost", "headboard")),
    **dict.fromkeys(("apron", "base moulding"), ("apron", "base moulding")),
    **dict.fromkeys(("cap", "crest"), ("cap", "crest")),
}


@dataclass(frozen=True)
class Addition:
    """Copies of the exemplar's element `incoming` join the assembly, each as a `variant`."""

    incoming: int
    variant: str
    exemplar: Shape = field(repr=False)
    promise: float = field(compare=False)

    kind = "add"
    outgoing = ()

    def is_open(self, assembly: Assembly) -> bool:
        return not any(
            change.adorns in SAME_PLACE.get(self.variant, (self.variant,))
            for change in assembly.changes
        )

    def apply(self, assembly: Assembly) -> Assembly:
        element = self.exemplar.elements[self.incoming]
        pieces = tuple(PLACERS[self.variant](self.exemplar, element, assembly))
        if not 0 < len(pieces) <= MOST_COPIES:
            raise Refusal(NO_PLACE)
        count = (
            f"{len(pieces)} {self.variant}s"
            if pieces[1:]
            else f"{'an' if self.variant[0] == 'a' else 'a'} {self.variant}"
        )
        sure = 1.0 if self.variant in SWEPT else element.certainty
        change = Change((), pieces, (), sure, f"Add {count}", adorns=self.variant)
        return assembly.with_change(change)


def additions(style: StyleMeasure) -> Iterator[Addition]:
    """Of the parts that could adorn in one way, the two with most to see."""
    exemplar = style.exemplar.shape
    if (member := style_of(exemplar).member) is not None:
        promise = style.stake(exemplar.elements[member], [])
        yield from (Addition(member, variant, exemplar, promise) for variant in SWEPT)
    for variant in PLACERS:
        offers = [
            Addition(index, variant, exemplar, style.stake(element, []))
            for index, element in enumerate(exemplar.elements)
            if variant in row(element.job).adorns and _is_of_the_stuff(element, variant)
            if index
            == min(
                exemplar.members(exemplar.groups[index]), key=lambda n: exemplar.elements[n].side[1]
            )
        ]
        yield from sorted(offers, key=lambda each: -each.promise)[:2]


def _is_of_the_stuff(element: Element, variant: str) -> bool:
    if variant in PADS:
        return element.softness > 0.5
    return element.softness < 0.3 or variant == "headboard"
