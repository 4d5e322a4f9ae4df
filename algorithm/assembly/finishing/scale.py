"""How large the exemplar's detail should be on the target."""

from ...parts.shape import Shape


def model_scale(exemplar: Shape, target: Shape) -> float:
    """The scale at which both are life size together. Units are never trusted."""
    if exemplar.frame.category == target.frame.category != "furniture":
        return max(target.work, 0.1) / max(exemplar.work, 0.1)
    return target.meter / exemplar.meter
