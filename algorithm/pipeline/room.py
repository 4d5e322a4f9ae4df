"""How the pieces of a room come to match, with the same outcome in whatever order they finish.

The first piece that takes parts from the exemplar leads: all after it are restyled with its
motifs. A role that it lacks, such as a back where a table leads, is set by the first piece in
order that has it, and a later piece that chose otherwise is restyled again.

`worker.pool.Pool` does a room's tasks. Only what it needs to know is here, and no model.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .results import Motif

SAME_THICKNESS = 0.1
"""Members that differ by less than this share look alike across a room."""

Motifs = tuple[Motif, ...]


@dataclass(frozen=True)
class Turn:
    """Restyle the piece at `place` in the room's order, with `motifs` in its settings.

    With `analyze_only`, just get ready to: the motifs are not known yet.
    """

    place: int
    motifs: Motifs = ()
    analyze_only: bool = False


class Room:
    """Says which pieces can be restyled now, and whose results are final.

    Without `matching` the pieces have nothing to do with each other, and each has one turn.
    """

    def __init__(self, pieces: int, matching: bool = True) -> None:
        self._matching = matching
        self._open = dict.fromkeys(range(pieces))
        self._answers: dict[int, tuple[Motifs, Motifs]] = {}
        self._clashed: set[int] = set()
        self._leading: Motifs = ()
        self._motifs: Motifs = ()

    @property
    def is_done(self) -> bool:
        return not self._open

    def turns(self) -> Iterator[Turn]:
        """One for each piece that lacks an answer, the most urgent first."""
        for place in self._open:
            if place in self._answers:
                continue
            # The first piece nearly always leads. If it does not, the others go ahead on the
            # chance that none will.
            if self._matching and place and 0 in self._open:
                yield Turn(place, analyze_only=True)
            else:
                yield Turn(place, self._motifs if place in self._clashed else self._leading)

    def answer(self, turn: Turn, chosen: Motifs) -> list[int]:
        """Takes the motifs of a turn's best result. Returns the pieces that are final by it."""
        self._answers[turn.place] = turn.motifs, chosen
        return self._settle()

    def withdraw(self, place: int) -> list[int]:
        """Goes on without a piece that has failed. Returns it, and others that are final by it."""
        del self._open[place]
        return [place, *self._settle()]

    def _settle(self) -> list[int]:
        final = []
        for place, (given, chosen) in sorted(self._answers.items()):
            if self._leading and not given:  # It went ahead, and there is a leader after all.
                del self._answers[place]
            elif not self._must_wait(place, chosen):
                del self._answers[place]
                if place not in self._clashed and self._clashes(chosen):
                    self._clashed.add(place)
                else:
                    self._adopt(chosen)
                    del self._open[place]
                    final.append(place)
        return final

    def _must_wait(self, place: int, chosen: Motifs) -> bool:
        """Whether an earlier piece may yet lead, or set a role that this one has."""
        if not self._matching or place == next(iter(self._open)):
            return False
        return not self._leading or bool(_other_roles(chosen, self._leading))

    def _clashes(self, chosen: Motifs) -> bool:
        for own in _other_roles(chosen, self._leading):
            rivals = [each for each in self._motifs if each.role == own.role]
            if rivals and not any(_alike(own, each) for each in rivals):
                return True
        return False

    def _adopt(self, chosen: Motifs) -> None:
        if self._matching:
            self._motifs += _other_roles(chosen, self._motifs)
            self._leading = self._leading or self._motifs


def _other_roles(motifs: Motifs, known: Motifs) -> Motifs:
    roles = {each.role for each in known}
    return tuple(each for each in motifs if each.role not in roles)


def _alike(own: Motif, given: Motif) -> bool:
    gap = abs(own.thickness - given.thickness)
    same = (own.exemplar, own.element) == (given.exemplar, given.element)
    return same and gap <= SAME_THICKNESS * given.thickness
