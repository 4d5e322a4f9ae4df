"""The last resort for a swap that the artist insists on, where no careful fit can be found."""

from dataclasses import dataclass

import numpy as np

from ..assembly.assembly import Assembly, Change, Piece
from ..assembly.refusal import NO_PLACE, Refusal
from ..assembly.warps.basic import Place
from ..parts.element import Element
from ..parts.naming import name_of
from ..parts.shape import Shape
from .substitute import Substitution


@dataclass(frozen=True)
class Squeeze:
    """The incoming element, mirrored into each outgoing one's corner and scaled to its box."""

    swap: Substitution

    kind = "substitute"
    variant = ""
    promise = 0.0

    @property
    def outgoing(self) -> tuple[int, ...]:
        return self.swap.outgoing

    @property
    def exemplar(self) -> Shape:
        return self.swap.exemplar

    @property
    def incoming(self) -> int:
        return self.swap.incoming

    def is_open(self, assembly: Assembly) -> bool:
        return self.swap.is_open(assembly)

    def apply(self, assembly: Assembly) -> Assembly:
        target = assembly.target
        places = [target.elements[index] for index in self.outgoing]
        if not places:
            raise Refusal(NO_PLACE)
        words = f"Replace {name_of(target, places[0], len(places))}"
        pieces = tuple(self._piece(place, assembly) for place in places)
        return assembly.with_change(Change(self.outgoing, pieces, (), 1.0, words))

    def _piece(self, place: Element, assembly: Assembly) -> Piece:
        incoming = self.exemplar.elements[self.incoming]
        old, new = incoming.sketch.bounds, assembly.lift.move(place.sketch.bounds)
        scales = np.ptp(new, axis=0).clip(1e-3) / np.ptp(old, axis=0).clip(1e-3)
        mirror = np.where(incoming.side * place.side < 0, -1, 1)
        fit = Place.about(old.mean(axis=0), np.diag(mirror * scales), (new - old).mean(axis=0))
        return Piece.of(incoming).then(fit, float(np.sqrt(scales.min() / scales.max())))
