"""Which of several exemplars may give what."""

from dataclasses import dataclass

from ..edits.aspects import aspects_of
from ..edits.edit import Edit
from ..parts.aspects import FINISH
from ..parts.shape import Shape


@dataclass(frozen=True)
class Mix:
    """`exemplars` may hold one shape twice. Each has the aspect that it is `given`, or ""."""

    exemplars: tuple[Shape, ...]
    given: tuple[str, ...]

    @classmethod
    def of(cls, exemplar: Shape) -> "Mix":
        return cls((exemplar,), ("",))

    @property
    def giver(self) -> int | None:
        """The place of the one whose finishes are used. A loose part has no scheme to give."""
        if FINISH in self.given:
            return self.given.index(FINISH)
        wholes = (n for n, each in enumerate(self.exemplars) if not each.is_loose_part)
        return min(wholes, key=lambda place: bool(self.given[place]), default=None)

    def lends(self, exemplar: Shape) -> set[str]:
        """The aspects that it is given; among them "" if it competes for the rest."""
        return {a for a, each in zip(self.given, self.exemplars, strict=True) if each is exemplar}

    def allows(self, edit: Edit, target: Shape) -> bool:
        if not any(self.given) or edit.incoming is None:
            return True
        aspects, own = aspects_of(edit, target), self.lends(edit.exemplar)
        is_anothers = set(aspects) & (set(self.given) - own)
        return not is_anothers and ("" in own or aspects[0] in own)
