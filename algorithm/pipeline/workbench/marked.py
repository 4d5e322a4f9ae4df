"""An exemplar and a target with their marks: what is corrected, locked and banned."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...assembly.finishing.locks import Locks, is_untouched
from ...edits.edit import Edit
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...measures.parameters import find_preset
from ...parts.shape import Shape
from ...search.trials import Solution
from ..api import analyze
from ..pair import Pair, pair_of
from ..results import Progress, Settings, Transfer
from .correcting import SLIVER, corrected
from .locating import locator
from .marks import Marks

CHANGES_A_LOCK = "change a locked part"
BORROWS_A_BAN = "borrow a banned part"


@dataclass(frozen=True, eq=False)
class MarkedPair:
    pair: Pair
    locks: Locks

    @classmethod
    def of(
        cls,
        exemplar: Shape,
        target: Shape,
        preset: str | None,
        exemplar_marks: Marks,
        target_marks: Marks,
    ) -> "MarkedPair":
        """Raises `InputError` if marks were made on other faces."""
        with blaming("the exemplar"):
            exemplar = corrected(exemplar, exemplar_marks)
            bans = tuple(locator(exemplar).element(part) for part in exemplar_marks.bans)
        with blaming("the target"):
            target = corrected(target, target_marks)
            both, shape, finish = (
                tuple(map(locator(target).element, parts))
                for parts in (
                    target_marks.locks,
                    target_marks.shape_locks,
                    target_marks.finish_locks,
                )
            )
        locks = Locks(both + shape, both + finish, bans)
        return cls(pair_of(exemplar, target, find_preset(preset)), locks)

    def obstacle(self, edit: Edit) -> str | None:
        """Why the marks rule an edit out before it is tried, to follow "it would"."""
        exemplar, target = self.pair.exemplar, self.pair.target
        if edit.incoming is not None:
            incoming = exemplar.elements[edit.incoming]
            for ban in self.locks.bans:
                shared = exemplar.surface.samples.areas[incoming.mask & ban.mask].sum()
                if shared > SLIVER * min(ban.area, incoming.area):
                    return BORROWS_A_BAN
        # A deformation may leave some of its element where it is; `veto` sees whether it does.
        for index in edit.outgoing if edit.kind != "deform" else ():
            shown = target.elements[index].mask & (target.surface.seen > 0)
            if any(lock.mask[shown].any() for lock in self.locks.shape):
                return CHANGES_A_LOCK
        return None

    def allows(self, edit: Edit) -> bool:
        return self.obstacle(edit) is None

    def veto(self, solution: Solution) -> str | None:
        untouched = all(is_untouched(solution.assembly, lock) for lock in self.locks.shape)
        return None if untouched else CHANGES_A_LOCK

    def transfer(self, settings: Settings, progress: Progress) -> Transfer:
        pair = self.pair
        result = pair.transfer(settings, progress, None, self.allows, self.veto, self.locks)
        if (
            result.alternatives
            or not (self.locks.shape or self.locks.bans)
            or any(map(self.allows, pair.edits))
        ):
            return result
        return Transfer((), "The locks and bans leave nothing to change.") if pair.edits else result


def marked_transfer(
    exemplar: Mesh | Shape,
    target: Mesh | Shape,
    settings: Settings | None = None,
    progress: Progress | None = None,
    exemplar_marks: Marks | None = None,
    target_marks: Marks | None = None,
) -> Transfer:
    """A transfer that obeys both models' marks. Raises `InputError`."""
    settings = settings or Settings()
    marks = exemplar_marks or Marks(), target_marks or Marks()
    marked = MarkedPair.of(shape_of(exemplar), shape_of(target), settings.preset, *marks)
    return marked.transfer(settings, progress or (lambda stage, done: None))


def shape_of(model: Mesh | Shape) -> Shape:
    return model if isinstance(model, Shape) else analyze(model)


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Says which model a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
