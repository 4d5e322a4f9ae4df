"""Which models the workbench acts on. An alternative stands for its original."""

from bpy.types import Context, Object

from ...algorithm import Choices
from ..models.selection import exemplar_of, grouping_of, remembered, selected_models, targets_of
from ..results.listing import is_present, originals_of
from .bench import Roles, bench
from .history import stepped_results
from .snapshots import Handle

NO_ROLES = "Select the model to restyle, then Shift-click the one whose style you want"


@remembered
def models_of(context: Context) -> list[Handle]:
    """The selected and picked models, the active one first."""
    picked = [exemplar_of(context), *targets_of(context), *selected_models(context)]
    return list(dict.fromkeys(_handle(context, each) for each in picked if each))


@remembered
def roles_of(context: Context) -> Roles | None:
    """The pair in the selection, or else the one last worked on. In a room, that one stays it."""
    chosen = models_of(context)
    begun = [roles for _, roles in stepped_results(context.scene)]
    recent = [each for each in (bench.compared, bench.stepping, *begun) if each]
    for roles in recent:
        # Once stepping has begun, the order in which its two models are clicked does not matter.
        settled = roles in begun and set(chosen) <= set(roles)
        if roles.target in chosen and (settled or roles.exemplar == chosen[0]):
            return roles
    if exemplar_of(context) and len(chosen) > 1:
        return Roles(*chosen[:2])
    return next(
        (r for r in recent if all(is_present(each.root, context.scene) for each in r)), None
    )


def models_in_hand(context: Context) -> list[Handle]:
    """All whose marks matter at the moment."""
    shown = (each.handle for each in bench.shown)
    handles = dict.fromkeys((*models_of(context), *shown, *(roles_of(context) or ())))
    return [each for each in handles if each.root]


def choices_of(context: Context) -> Choices | None:
    """The next edits, if they are known for the present pair as it is now."""
    listing = bench.listing
    fresh = listing and "listing" not in bench.stale and listing.roles == roles_of(context)
    return listing.listed.choices if listing and fresh else None


def _handle(context: Context, root: Object) -> Handle:
    return Handle.of(originals_of(grouping_of(context).members(root)))
