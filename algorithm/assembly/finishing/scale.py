"""How large the exemplar's detail should be on the target."""

import numpy as np

from ...analysis.shape import Shape


def model_scale(exemplar: Shape, target: Shape) -> float:
    """The scale at which the exemplar's detail suits the target. Units are never trusted."""
    sizes = [np.append(s.surface.size[:2], max(s.levels.work, 0.1)) for s in (exemplar, target)]
    if target.frame.category in ("cutlery", "vessel"):
        return float(sizes[1][2] / sizes[0][2])
    ratios = (sizes[1] + 1e-3) / (sizes[0] + 1e-3)
    return float(min(np.median(ratios), 1.6 * ratios[2]))
