"""From analysed sets to a preset (section 5.2)."""

from collections.abc import Callable, Mapping, Sequence

from ..geometry.errors import InputError
from ..measures.parameters import GENERAL, Preset, find_preset
from ..parts.shape import Shape
from .curve_triplets import mine_curves
from .curve_weights import fit_curves
from .kernels import BySet, learn_kernels, pair_count
from .style_weights import fit_style, style_triplets
from .thresholds import with_thresholds
from .triplets import mine

LEAST_SETS, LEAST_PAIRS, LEAST_STYLE_TRIPLETS = 2, 10, 10

Report = Callable[[str, float], None]


def train(sets: Mapping[str, Sequence[Shape]], report: Report) -> Preset:
    """Raises `InputError` for too little data."""
    sets = {name: shapes for name, shapes in sets.items() if len(shapes) > 1}
    check_set_count(len(sets))
    evidence = mine_sets(sets, lambda stage, done: report(stage, 0.2 * done))
    _check_evidence(evidence)
    start = find_preset("untrained")
    fits = learn_kernels(
        evidence, start.kernel, lambda stage, done: report(stage, 0.2 + 0.65 * done)
    )

    # A class's own pairs are often near copies, so every kernel's thresholds come from all pairs.
    report("Setting the thresholds", 0.85)
    everything = [each for some in evidence.values() for each in some]
    kernels = {scope: with_thresholds(fit.parameters, everything) for scope, fit in fits.items()}

    report("Matching curves", 0.87)
    curves = [mine_curves(some, kernels[GENERAL]) for some in evidence.values()]
    curves = [each for each in curves if each.count]

    report("Fitting the style distance", 0.95)
    triplets = style_triplets(sets)
    styled = len(triplets) >= LEAST_STYLE_TRIPLETS
    note = (
        f"Learned from {sum(map(len, sets.values()))} models in {len(sets)} sets: "
        f"{pair_count(evidence)} matched pairs of parts, {sum(each.count for each in curves)} of "
        f"curves, and {len(triplets)} style triplets"
        f"{'' if styled else ', too few to learn the style distance from'}. Lambda: "
        f"{', '.join(f'{fit.strength:g} ({scope})' for scope, fit in fits.items())}."
    )
    style = fit_style(triplets) if styled else start.style
    return Preset(kernels.pop(GENERAL), style, fit_curves(curves, start.curves), kernels, note=note)


def mine_sets(sets: Mapping[str, Sequence[Shape]], report: Report) -> BySet:
    """The evidence of each set that has any."""
    start, evidence = find_preset("untrained").kernel, {}
    for done, (name, shapes) in enumerate(sets.items()):
        report(f"Matching parts in {name}", done / len(sets))
        evidence[name] = mine(shapes, start)
    return {name: some for name, some in evidence.items() if some}


def check_set_count(count: int) -> None:
    """`count` is of the sets with two or more models."""
    if count < LEAST_SETS:
        raise InputError(
            f"learning needs at least {LEAST_SETS} sets, each with 2 or more usable models "
            f"in one style, and there {'is' if count == 1 else 'are'} {count}"
        )


def _check_evidence(evidence: BySet) -> None:
    if len(evidence) < LEAST_SETS or pair_count(evidence) < LEAST_PAIRS:
        raise InputError(
            f"learning needs at least {LEAST_PAIRS} parts that recur within a set, from "
            f"{LEAST_SETS} sets or more, and found {pair_count(evidence)} from {len(evidence)}; "
            "add sets whose models share legs, arms or handles (plain boxes do not count)"
        )
