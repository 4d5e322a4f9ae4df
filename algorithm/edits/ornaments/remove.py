"""Removal: the target loses ornaments that leave no hole and that nothing needs (section 3)."""

from dataclasses import dataclass, field

import numpy as np

from ...assembly.assembly import Assembly, Change
from ...measures.style import StyleMeasure
from ...parts.graph import DISJOINT
from ...parts.shape import Shape


@dataclass(frozen=True)
class Removal:
    """A whole symmetry group goes. Ornaments are loose parts, and the guard looks for holes."""

    outgoing: tuple[int, ...]
    exemplar: Shape = field(compare=False, repr=False)
    words: str = field(compare=False)
    promise: float = field(compare=False)

    kind = "remove"
    incoming = None
    variant = ""

    def is_open(self, assembly: Assembly) -> bool:
        return not (
            assembly.target.overlap[np.ix_(self.outgoing, assembly.removed)] > DISJOINT
        ).any()

    def apply(self, assembly: Assembly) -> Assembly:
        return assembly.with_change(Change(self.outgoing, (), (), 1.0, self.words))


def removals(style: StyleMeasure) -> list[Removal]:
    """Knobs open doors, and what touches two parts may join them: only the rest can go."""
    target, found = style.target.shape, []
    for group in np.unique(target.groups):
        members = target.members(group)
        elements = [target.elements[index] for index in members]
        kind, surface = elements[0].job, target.surface
        if kind not in ("finial", "carving"):
            continue
        hosts = np.unique(surface.parts[surface.samples.faces[surface.near(elements[0].mask)]])
        if len(hosts) == 1:
            count = f"{len(members)} {kind}s" if members[1:] else f"the {kind}"
            words, promise = f"Remove {count}", style.stake(None, elements)
            found.append(Removal(tuple(members), style.exemplar.shape, words, promise))
    return found
