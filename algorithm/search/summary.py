"""The little that picking a target needs to know of a shape: enough to keep for a whole library."""

from dataclasses import dataclass

import numpy as np

from ..assembly.assembly import Piece
from ..edits.candidates import can_take_feet, site_of
from ..edits.fitters.boards import is_plank
from ..geometry.arrays import TINY, Bools
from ..measures.parameters import STYLE_TERMS
from ..measures.style_features import BINS, StyleFeatures
from ..parts.frame import Frame
from ..parts.graph import CONTAINED, Graph
from ..parts.hierarchy import MOST_ELEMENTS
from ..parts.roles import DECKS, SUPPORTS
from ..parts.shape import Shape
from ..style.style import BEAM, Style

PART = np.dtype(
    [
        ("job", "U32"),
        ("certainty", "f4"),
        ("softness", "f4"),
        ("size", "f4", 3),  # In meters.
        ("looks", "f4", (len(STYLE_TERMS), BINS)),  # Its symmetry group's histograms.
        ("interest", "f4"),  # Its saliency over its visible area.
        ("share", "f4"),  # Of the shape's saliency, what lies in no smaller part.
        ("holds", "?", MOST_ELEMENTS),  # The parts that lie in it or in a twin.
        ("site", "?", MOST_ELEMENTS),  # The parts that go if it is replaced.
        ("is_member", "?"),  # Whether the style's section is read from it.
        ("is_round", "?"),  # Of a top or a seat.
        ("is_plank", "?"),
    ]
)
SHARES = {
    "supports": SUPPORTS,
    "decks": DECKS,
    "upholstery": ("cushion", "mattress"),
    "framing": ("post", "infill", "crest"),
    "panels": ("panel", "slab"),
    **{role: (role,) for role in ("leg", "pedestal", "rail", "stretcher")},
    **{role: (role,) for role in ("shelf", "front", "handle", "loose")},
}
"""The roles whose share of the saliency is a trait."""


@dataclass(frozen=True, eq=False)
class Summary:
    """`parts` (n,) has a `PART` for each node of the graph, and `traits` are of the whole.

    Nothing here depends on a preset.
    """

    frame: Frame
    graph: Graph
    parts: np.ndarray
    traits: dict[str, float]


def summarize(shape: Shape) -> Summary:
    looks, style = StyleFeatures(shape), Style(shape)
    graph = Graph(shape.graph.features.astype(np.float32), shape.graph.links)
    return Summary(shape.frame, graph, _parts(looks, style), _traits(looks, style))


def _parts(looks: StyleFeatures, style: Style) -> np.ndarray:
    shape, saliency = looks.shape, looks.saliency / (looks.saliency.sum() + TINY)
    count, shares = len(shape.elements), np.zeros(len(shape.elements))
    for index in np.argsort([each.area for each in shape.elements], kind="stable"):
        mask = shape.elements[index].mask
        shares[index], saliency = saliency @ mask, saliency * ~mask

    def within(wholes: list[int]) -> Bools:
        held = (shape.overlap[:, wholes] > CONTAINED).any(axis=1)
        return np.pad(held, (0, MOST_ELEMENTS - count))

    parts = np.zeros(count, PART)
    for index, (element, group) in enumerate(zip(shape.elements, shape.groups, strict=True)):
        parts[index] = (
            element.job,
            element.certainty,
            element.softness,
            element.size / shape.meter,
            [looks.histograms[term][group] for term in STYLE_TERMS],
            looks.interest_of(element),
            shares[index],
            within(shape.members(group)),
            within(list(site_of(shape, index))),
            index == style.member,
            element.job in DECKS and Piece.of(element).is_round,
            element.job in DECKS and is_plank(element),
        )
    return parts


def _traits(looks: StyleFeatures, style: Style) -> dict[str, float]:
    """Lengths are in meters. Amounts are logarithms and shares are roots, which evens them out."""
    shape, section, supports = looks.shape, style.section, looks.shape.has(*SUPPORTS)
    shown, saliency = shape.surface.samples.areas * shape.surface.seen, looks.saliency.sum() + TINY
    width, depth, height = shape.surface.size / shape.meter + 0.02
    traits = {
        "saliency": np.log(saliency / shape.meter**2),
        "interest": np.log(saliency / (shown.sum() + TINY)),
        "supports' interest": np.log(
            (looks.saliency @ supports + 3e-5) / (shown @ supports + 1e-4)
        ),
        "width": np.log(width),
        "depth": np.log(depth),
        "height": np.log(height),
        "hip": min(shape.hip / shape.meter, 1),
        "legginess": shape.hip / shape.meter / height,
        "parts": np.log(len(shape.elements)),
        "certainty": np.mean([each.certainty for each in shape.elements]),
        "mirrors": len(shape.mirrors),
        "furniture": shape.frame.category == "furniture",
        "heavy": shape.is_heavy,
        "footless": can_take_feet(shape),
        "section": np.log(section.width / shape.meter if section else BEAM),
        "hoops": style.is_of_hoops,
        **{
            name: np.sqrt(looks.saliency @ shape.has(*roles) / saliency)
            for name, roles in SHARES.items()
        },
    }
    return {name: float(value) for name, value in traits.items()}
