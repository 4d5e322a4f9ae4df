"""How the pieces of a room come to match, with the same outcome on any number of cores.

The first piece leads: all others are restyled with its motifs. A role that it lacks, such as a
back where a table leads, is set by the first piece in order that has it, and a later piece that
chose otherwise is restyled again.
"""

from ...algorithm import Motif, Transfer
from ...algorithm.worker.messages import Failure

SAME_THICKNESS = 0.1


class Room:
    def __init__(self, pieces: int) -> None:
        self._settled = [False] * pieces
        self._by_role: dict[str, Motif] = {}
        self.leading_motifs: tuple[Motif, ...] = ()

    @property
    def is_led(self) -> bool:
        return self._settled[0]

    @property
    def motifs(self) -> tuple[Motif, ...]:
        return tuple(self._by_role.values())

    def must_wait(self, place: int, reply: Transfer | Failure) -> bool:
        """Whether an earlier piece may yet set a role that this one has."""
        return bool(self._unled(reply)) and not all(self._settled[:place])

    def clashes(self, reply: Transfer | Failure) -> bool:
        known = (own for own in self._unled(reply) if own.role in self._by_role)
        pairs = ((own, self._by_role[own.role]) for own in known)
        return any(
            own.element != set_.element
            or abs(own.thickness - set_.thickness) > SAME_THICKNESS * set_.thickness
            for own, set_ in pairs
        )

    def settle(self, place: int, reply: Transfer | Failure) -> None:
        for motif in self._unled(reply):
            self._by_role.setdefault(motif.role, motif)
        self._settled[place] = True
        if place == 0:
            self.leading_motifs = self.motifs

    def _unled(self, reply: Transfer | Failure) -> list[Motif]:
        """The motifs of its best alternative whose roles the leading piece lacks."""
        best = reply.alternatives[:1] if isinstance(reply, Transfer) else ()
        led = {each.role for each in self.leading_motifs}
        return [motif for each in best for motif in each.motifs if motif.role not in led]
