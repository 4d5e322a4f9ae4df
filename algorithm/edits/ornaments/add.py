"""Addition: the exemplar's ornaments go beside the parts that they adjoined (section 3)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from ...assembly.assembly import Assembly, Change, Piece
from ...assembly.finishing.scale import model_scale
from ...assembly.warps.basic import Warp
from ...curves.patches import flat_patches
from ...geometry.arrays import Floats
from ...measures.style import StyleMeasure
from ...parts.element import Element
from ...parts.shape import Shape
from ..edit import Refusal
from ..fitters.fitting import FRONT, UP, seated

COMPATIBILITY = 0.9
SMALLEST = 0.55
"""Of its natural size: an ornament shrinks no further to fit its ground."""
MOST_COPIES = 12


@dataclass(frozen=True)
class Addition:
    """The symmetry group of the exemplar's element `incoming` joins the assembly."""

    incoming: int
    ornament: str = field(compare=False)
    exemplar: Shape = field(compare=False, repr=False)
    promise: float = field(compare=False)

    kind = "add"
    outgoing = ()
    variant = ""

    def is_open(self, assembly: Assembly) -> bool:
        """Whether none of the group has come with another part."""
        group = np.any([member.mask for member in self._members], axis=0)
        return not any(piece.element.mask[group].mean() > 0.1 for piece in assembly.pieces)

    def apply(self, assembly: Assembly) -> Assembly:
        # A borrowed slice of a door opens nothing, so knobs go only on the target's own.
        hosted = () if self.ornament == "handle" else tuple(self._with_their_hosts(assembly))
        pieces = hosted or tuple(self._on_the_target(assembly))
        if not 0 < len(pieces) <= MOST_COPIES:
            raise Refusal("have no place for the ornaments")
        count = f"{len(pieces)} {self.ornament}s" if pieces[1:] else f"a {self.ornament}"
        return assembly.with_change(Change((), pieces, (), COMPATIBILITY, f"Add {count}"))

    @property
    def _members(self) -> list[Element]:
        group = self.exemplar.members(self.exemplar.groups[self.incoming])
        return [self.exemplar.elements[index] for index in group]

    def _with_their_hosts(self, assembly: Assembly) -> Iterator[Piece]:
        """Where a part that they lay on was borrowed, they go through the same warps."""
        for member in self._members:
            touched = self.exemplar.surface.near(member.mask)
            for host in assembly.pieces:
                cut_to_fit = not host.element.is_fitting and host.element.job not in (
                    "shade",
                    "wall",
                )
                if cut_to_fit and host.element.mask[touched].mean() > 0.4:
                    piece = reduce(_followed, host.warps, Piece.of(member))
                    yield from [piece] if piece.sketch.face_count else []

    def _on_the_target(self, assembly: Assembly) -> Iterator[Piece]:
        """Or else they go on the target's own posts, doors or rails."""
        target, ornament = assembly.target, self.exemplar.elements[self.incoming]
        if target.frame.category != "furniture":
            return
        natural = model_scale(self.exemplar, target)
        size = np.ptp(ornament.sketch.bounds, axis=0)
        if self.ornament == "finial":
            for top in _post_tops(assembly):
                scale = np.ptp(top, axis=0)[:2].min() / size[:2].max()
                if SMALLEST < scale / natural < 1 / SMALLEST**2:
                    yield seated(ornament, UP, top.mean(axis=0), scale)
        elif self.ornament == "handle" and not target.with_job("handle"):
            for spot in _handle_spots(assembly, natural * size):
                yield seated(ornament, FRONT, spot, natural)
        elif self.ornament == "carving" and not ornament.side[0]:
            for ground in self._grounds(assembly, ornament)[:1]:
                scale = min(natural, *(0.95 * np.ptp(ground, axis=0) / size)[[0, 2]])
                if scale > SMALLEST * natural:
                    yield seated(ornament, FRONT, ground.mean(axis=0), scale)

    def _grounds(self, assembly: Assembly, carving: Element) -> list[Floats]:
        """Boxes (2, 3) of the central rails on the carving's side of the deck, the best first."""
        above = carving.box[0, 2] > self.exemplar.work
        rails = [
            box
            for box in flat_patches(assembly.caster, FRONT)
            if abs(box[:, 0].mean()) < 0.01 and (box[0, 2] > assembly.target.work) == above
            if np.ptp(box[:, 2]) < 0.4 * np.ptp(box[:, 0]) and (above or box[0, 1] < 0)
        ]
        return sorted(rails, key=lambda box: -np.ptp(box[:, 2]).round(2) - box[1, 2])


def additions(style: StyleMeasure) -> list[Addition]:
    exemplar = style.exemplar.shape
    return [
        Addition(
            int(index),
            exemplar.elements[index].job,
            exemplar,
            style.stake(exemplar.elements[index], []),
        )
        for index in np.unique(exemplar.groups, return_index=True)[1]
        if exemplar.elements[index].is_fitting
    ]


def _followed(piece: Piece, warp: Warp) -> Piece:
    return piece.then(warp) if piece.sketch.face_count else piece


def _post_tops(assembly: Assembly) -> Iterator[Floats]:
    target = assembly.target
    for box in flat_patches(assembly.caster, UP):
        widths = np.ptp(box, axis=0)[:2]
        outer = np.abs(box[:, 0]).max() > 0.4 * target.surface.size[0]
        if outer and box[0, 2] > target.work and widths.max() < min(0.08, 1.6 * widths.min()):
            yield box


def _handle_spots(assembly: Assembly, handle: Floats) -> Iterator[Floats]:
    """(3,) for each bare drawer its middle, and for each bare door its edge nearer the center."""
    target, size = assembly.target, assembly.target.surface.size
    for box in flat_patches(assembly.caster, FRONT):
        spot, (width, _, height) = box.mean(axis=0), np.ptp(box, axis=0)
        roomy = width > 1.5 * handle[0] + 0.06 and height > 1.5 * handle[2] + 0.05
        whole_front = width > 0.8 * size[0] and height > 0.6 * size[2]
        opens = target.has("front")[target.surface.samples.tree.query(spot)[1]]
        if roomy and opens and not whole_front:
            if height > width:
                spot[0] -= (np.sign(spot[0].round(2)) or 1) * (width / 2 - handle[0] / 2 - 0.02)
            yield spot
