"""A room's order of work, on a pool of stand-ins that answer after any delay."""

import subprocess
import sys
from random import Random

import pytest
from shape_style.algorithm import Motif
from shape_style.algorithm.pipeline.room import Room
from shape_style.algorithm.worker import pool
from shape_style.algorithm.worker.messages import Failure, Status

LEG, BACK, OTHER_BACK = Motif("leg", 1, 0.1), Motif("back", 2, 0.1), Motif("back", 3, 0.1)


class StandIn:
    """A piece is the motifs that it would choose, or a `Failure`. It follows those it is given."""

    def __init__(self, pieces, delay=lambda turn: 0):
        self.pieces, self.delay = pieces, delay
        self.turns, self.stopped = [], False

    def submit(self, turn):
        self.turns.append(turn)
        self.polls_left = self.delay(turn)

    def poll(self):
        self.polls_left -= 1
        if self.polls_left >= 0:
            return Status("Working", 0.5) if self.polls_left % 3 == 1 else None
        piece, given = self.pieces[self.turns[-1].place], self.turns[-1].motifs
        if isinstance(piece, Failure):
            return piece
        by_role = {each.role: each for each in given}
        return given, tuple(by_role.get(each.role, each) for each in piece)

    def stop(self):
        self.stopped = True


def updates(workers, resident=None, matching=True):
    room = Room(len(workers[0].pieces), matching)
    return pool.Pool(workers, resident).run(room, lambda turn: turn, lambda reply: reply[1])


def outcome(workers, **options):
    """Each piece's reply: the motifs that it was given, and those that it chose."""
    final = [
        each for each in updates(workers, **options) if each and not isinstance(each[1], Status)
    ]
    assert sorted(place for place, _ in final) == list(range(len(workers[0].pieces)))
    return [reply for _, reply in sorted(final, key=lambda each: each[0])]


def test_the_first_piece_that_changes_leads_and_other_roles_are_set_in_order():
    pieces = [Failure("flat"), (), (LEG,), (LEG, BACK), (LEG, OTHER_BACK), (BACK,)]
    assert outcome([StandIn(pieces)]) == [
        Failure("flat"),
        ((), ()),
        ((), (LEG,)),
        ((LEG,), (LEG, BACK)),
        ((LEG, BACK), (LEG, BACK)),
        ((LEG,), (BACK,)),
    ]


@pytest.mark.parametrize(("thickness", "turns"), [(0.105, 3), (0.12, 4)])
def test_a_piece_is_restyled_again_only_for_a_thickness_that_shows(thickness, turns):
    worker = StandIn([(LEG,), (BACK,), (Motif("back", 2, thickness),)])
    outcome([worker])
    assert len(worker.turns) == turns


def test_any_number_of_workers_at_any_pace_gives_the_same_room():
    random = Random(0)

    def piece():
        roles = random.sample(("leg", "back", "top"), random.randrange(3))
        motifs = tuple(Motif(role, random.randrange(2), random.choice((1, 2))) for role in roles)
        return Failure("flat") if random.random() < 0.1 else motifs

    for _ in range(300):
        pieces = [piece() for _ in range(random.randrange(10))]
        count = random.randrange(2, 6)
        workers = [StandIn(pieces, lambda turn: random.randrange(12)) for _ in range(count)]
        assert outcome(workers) == outcome([StandIn(pieces)])


def test_pieces_are_analyzed_while_the_first_is_restyled_and_stay_with_their_worker():
    first, second = (StandIn([(LEG,)] * 3, lambda turn: 2 if turn.place else 4) for _ in range(2))
    outcome([first, second])
    assert (second.turns[0].place, second.turns[0].analyze_only) == (1, True)
    assert not any(each.analyze_only for each in first.turns)
    assert sum(not each.analyze_only for each in first.turns + second.turns) == 3


def test_targets_that_need_not_match_have_one_turn_each():
    pieces = [(LEG,), (BACK,), (OTHER_BACK,)]
    workers = [StandIn(pieces, lambda turn: 9 - turn.place) for _ in range(2)]
    assert outcome(workers, matching=False) == [((), each) for each in pieces]
    assert sum(len(each.turns) for each in workers) == 3


def test_the_resident_worker_is_stopped_only_in_the_middle_of_a_turn():
    resident, extra = (StandIn([(LEG,)] * 2, lambda turn: 5) for _ in range(2))
    outcome([extra], resident=resident)
    assert (resident.stopped, extra.stopped) == (False, True)
    cancelled = updates([extra], resident)
    next(cancelled)
    cancelled.close()
    assert resident.stopped


@pytest.mark.parametrize(
    ("pieces", "triangles", "size"), [(9, 1000, 4), (2, 1000, 2), (9, 900_000, 2), (0, 10**7, 1)]
)
def test_a_pool_fits_the_cores_and_the_memory(monkeypatch, pieces, triangles, size):
    monkeypatch.setattr(pool, "core_count", lambda: 4)
    assert pool.pool_size(pieces, triangles) == size


def test_the_pool_needs_no_scipy():
    check = f"import sys, {pool.__name__}; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
