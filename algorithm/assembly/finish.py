"""Turn an assembly into a finished mesh, with both models' attributes."""

import numpy as np

from ..analysis.shape import Shape
from ..geometry.cutting import extract
from ..geometry.mesh import Mesh, join
from .assembly import Assembly, warped


def finish(assembly: Assembly, exemplar: Shape) -> Mesh:
    """The result, where the target stood and at its scale."""
    target = assembly.target
    remains = assembly.remains_of(target.mesh, sketchy=False)
    pieces = [
        warped(extract(exemplar.mesh, [piece.element.region], keep_inside=True), piece.warps)
        for piece in assembly.pieces
    ]
    return join([remains, *pieces]).transformed(np.linalg.inv(target.frame.matrix))
