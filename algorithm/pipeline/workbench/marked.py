"""The exemplars and a target with their marks: what is corrected, locked and banned."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from ...assembly.finishing.locks import Locks, is_untouched
from ...edits.edit import Edit
from ...edits.ornaments.add import PADS
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...measures.parameters import find_preset
from ...parts.element import Element
from ...parts.shape import Shape
from ...search.trials import Solution
from ...style.loose import as_loose_part, loose_aspect
from ..api import shape_of
from ..exemplars import MOST_EXEMPLARS, Exemplar
from ..mix import Mix
from ..pair import Pair, pair_of
from ..results import Progress, Settings, Transfer
from .correcting import SLIVER, corrected
from .locating import locator
from .marks import Marks, Part, Step

CHANGES_A_LOCK = "change a locked part"
BORROWS_A_BAN = "borrow a banned part"

Exemplars = Mesh | Shape | Exemplar | Sequence[Mesh | Shape | Exemplar]


def analyzed(given: Exemplars, first_marks: Marks | None = None) -> list[Exemplar]:
    """Each with a `Shape` for its model. Raises `InputError`."""
    listed = given if isinstance(given, Sequence) else [given]
    if not 0 < len(listed) <= MOST_EXEMPLARS:
        raise InputError(f"a style is made of 1 to {MOST_EXEMPLARS} exemplars")
    found = [each if isinstance(each, Exemplar) else Exemplar(each) for each in listed]
    found[0] = replace(found[0], marks=first_marks or found[0].marks)
    shapes = {model: shape_of(model) for model in dict.fromkeys(each.model for each in found)}
    return [replace(each, model=shapes[each.model]) for each in found]


@dataclass(frozen=True, eq=False)
class MarkedPair:
    pair: Pair
    locks: Locks

    @classmethod
    def of(
        cls,
        exemplars: Sequence[Exemplar],
        target: Shape,
        preset: str | None,
        target_marks: Marks | None = None,
        steps: Sequence[Step] = (),
    ) -> "MarkedPair":
        """With every part that the `steps` name. Raises `InputError` if those or the marks were
        made on other faces."""
        marks, shapes, given, bans = target_marks or Marks(), [], [], list[Element]()
        with blaming("the target"):
            target = _with_parts(target, marks, (part for e in steps for part in e.outgoing))
            both, shape, finish = (
                tuple(map(locator(target).element, parts))
                for parts in (marks.locks, marks.shape_locks, marks.finish_locks)
            )
        unmarked = (each for each in exemplars if not each.marks)
        readings = ((e.model, loose_aspect(shape_of(e.model), target, e.role)) for e in unmarked)
        loose = {model: aspect for model, aspect in readings if aspect}
        for place, each in enumerate(exemplars):
            model, marks, aspect = (
                shape_of(each.model),
                each.marks or Marks(),
                loose.get(each.model),
            )
            with blaming(f"exemplar {place + 1}" if exemplars[1:] else "the exemplar"):
                lent = (step.incoming for step in steps if step.incoming and step.exemplar == place)
                model = as_loose_part(model, aspect) if aspect else _with_parts(model, marks, lent)
                bans += map(locator(model).element, marks.bans)
            shapes.append(model)
            given.append(aspect or each.role)  # A loose part is there to be what it is.
        pair = pair_of(Mix(tuple(shapes), tuple(given)), target, find_preset(preset))
        return cls(pair, Locks(both + shape, both + finish, tuple(bans)))

    def obstacle(self, edit: Edit) -> str | None:
        """Why the marks rule an edit out before it is tried, to follow "it would"."""
        exemplar, target = edit.exemplar, self.pair.target
        if edit.incoming is not None:
            incoming = exemplar.elements[edit.incoming]
            for ban in self.locks.bans_on(exemplar):
                shared = exemplar.surface.samples.areas[incoming.mask & ban.mask].sum()
                if shared > SLIVER * min(ban.area, incoming.area):
                    return BORROWS_A_BAN
        # A deformation may leave some of its element where it is; `veto` sees whether it does.
        for index in edit.outgoing if edit.kind != "deform" else ():
            shown = target.elements[index].mask & (target.surface.seen > 0)
            if any(lock.mask[shown].any() for lock in self.locks.shape):
                return CHANGES_A_LOCK
        locks = self.locks.shape + self.locks.finish
        for covered in target.with_job(PADS[edit.variant]) if edit.variant in PADS else ():
            if any(lock.mask[covered.mask].mean() > SLIVER for lock in locks):
                return CHANGES_A_LOCK
        return None

    def allows(self, edit: Edit) -> bool:
        return self.obstacle(edit) is None

    def veto(self, solution: Solution) -> str | None:
        untouched = all(is_untouched(solution.assembly, lock) for lock in self.locks.shape)
        return None if untouched else CHANGES_A_LOCK

    def transfer(self, settings: Settings, progress: Progress) -> Transfer:
        pair = self.pair
        result = pair.transfer(settings, progress, self.allows, self.veto, self.locks)
        if (
            result.alternatives
            or not (self.locks.shape or self.locks.bans)
            or any(map(self.allows, pair.edits))
        ):
            return result
        return (
            Transfer((), "The locks and bans leave nothing to change. Lift some.")
            if pair.edits
            else result
        )


def _with_parts(shape: Shape, marks: Marks, parts: Iterable[Part]) -> Shape:
    """A step's part that this analysis did not find, as another release's may not, is put in."""
    finder = locator(corrected(shape, marks))
    lost = tuple((part,) for part in dict.fromkeys(parts) if finder.index(part) is None)
    return corrected(shape, replace(marks, corrections=lost + marks.corrections))


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Says which model a complaint is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
