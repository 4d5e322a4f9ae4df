"""Which element is under the pointer, and what the picked ones mean."""

import numpy as np
from mathutils import Matrix, Vector

from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.coloring import best_owners
from ...algorithm.pipeline.workbench.views import NONE, THRESHOLD_SCORE
from ..convert.transforms import world_matrix
from .bench import Spot, bench
from .snapshots import Handle


def to_world(handle: Handle, upright: Floats) -> Matrix:
    """From the coordinates that a model was analysed in, to where it stands now."""
    return Matrix((world_matrix(handle.root) @ np.linalg.inv(upright)).tolist())


def spot_on_ray(origin: Vector, direction: Vector) -> Spot | None:
    hits = []
    for model, shown in enumerate(bench.shown):
        matrix = to_world(shown.handle, shown.upright)
        inverse = matrix.inverted_safe()
        place, _, triangle, _ = shown.tree.ray_cast(inverse @ origin, inverse.to_3x3() @ direction)
        if place is not None:
            hits.append(((matrix @ place - origin).length, model, triangle))
    if not hits:
        return None
    _, model, triangle = min(hits)
    element = _element_at(model, bench.shown[model].view.surface.labels[triangle])
    return None if element == NONE else Spot(model, element)


def pick(spot: Spot | None, extend: bool) -> None:
    """A second click lets go. The heatmap holds one on each model; merging needs one model."""
    if spot is None:
        bench.picked = []
    elif spot in bench.picked:
        bench.picked.remove(spot)
    elif bench.compatibility:
        bench.picked = [*(each for each in bench.picked if each.model != spot.model), spot]
    else:
        bench.picked = [*(e for e in bench.picked if extend and e.model == spot.model), spot]
    bench.touch()


def source() -> Spot | None:
    """The element that the other model is lit for."""
    first, hovered = next(iter(bench.picked), None), bench.hovered
    return hovered if hovered and (first is None or first.model == hovered.model) else first


def scores_for(spot: Spot) -> Floats:
    """How well each element of the other model suits this one."""
    assert bench.compatibility
    scores = bench.compatibility.scores
    return scores[spot.element] if spot.model else scores[:, spot.element]


def _element_at(model: int, cell: int) -> int:
    """Where a good match shines, it is that match; elsewhere, the part at the present level."""
    shown = bench.shown[model]
    if bench.compatibility and bench.picked and bench.picked[0].model != model:
        scores = scores_for(bench.picked[0])
        best = best_owners(shown.view, scores)[cell]
        if best != NONE and scores[best] > THRESHOLD_SCORE:
            return int(best)
    return int(shown.view.owners(shown.level)[cell])
