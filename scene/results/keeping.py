"""Keep ends the choice and leaves the original put away. Restore opens the choice again."""

from ..game.stand_ins import remake_stand_ins
from ..workbench.storage import MARKS
from .discarding import clear, discard, forget
from .entering import inherit
from .listing import concerning, ledger, members_of, parts_of, ranks_left, rivals
from .records import ShapeStyleResult
from .showing import empty, end_side_by_side, set_kept, show, wear
from .transaction import Changes


def keep(changes: Changes, result: ShapeStyleResult, rank: int) -> None:
    show(changes, result, rank)
    for each in rivals(result):
        discard(changes, each)
    for other in (each for each in ranks_left(result) if each != rank):
        clear(changes, result, other)
    if result.exemplar_name:  # Sliders at rest change nothing.
        remake_stand_ins(changes, result)
    collection = result.alternatives[rank - 1].collection
    empty(changes, collection)
    _exchange_marks(changes, result)
    set_kept(changes, result, rank)


def restore(changes: Changes, result: ShapeStyleResult) -> None:
    """What was kept is an alternative again, with any edits, and so is all that was built on it."""
    rank = result.kept
    while kept_later := [each for each in _built_on(result) if each.kept]:
        restore(changes, kept_later[-1])
    later = _built_on(result)
    for each in later:
        end_side_by_side(changes, each)
        wear(changes, each, 0)
    _exchange_marks(changes, result)
    set_kept(changes, result, 0)
    wear(changes, result, 0)
    for each in later:
        inherit(changes, each, result, rank)


def delete_original(changes: Changes, result: ShapeStyleResult) -> None:
    """Makes a Keep final, and so the earlier ones that it was built on."""
    number = ledger(result).number
    for each in concerning(members_of(result)):
        if each.kept and ledger(each).number <= number:
            forget(changes, each)


def _built_on(result: ShapeStyleResult) -> list[ShapeStyleResult]:
    related = concerning([*members_of(result), *parts_of(result)])
    return [each for each in related if ledger(each).number > ledger(result).number]


def _exchange_marks(changes: Changes, result: ShapeStyleResult) -> None:
    """They name the faces of one mesh, so they are put away with it."""
    root = result.original
    if root and not root.library:
        worn = str(root.get(MARKS, ""))
        changes.set_custom(root, MARKS, ledger(result).marks or None)
        changes.set(ledger(result), marks=worn)
