"""Max Triangles: what edits have brought is simplified, and the target's own faces stay."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...geometry.arrays import TINY, Bools
from ...parts.element import Element
from ...parts.shape import Shape
from ..assembly import Assembly, Piece
from ..finishing.finish import Finished
from .linking import size_of
from .simplifying import simplified
from .trimming import with_faces

OUTLINE = 8e-4
"""The most area, in a model of unit size, that one collapse may change an outline by. Past it,
feet and finials lose their form, and it is better to give an edit up."""
FORESEEN = 2 * OUTLINE
"""The search errs on the side of hope, since only a built result has an exact count."""
LEFT_OF_CURVES = 0.1
"""About the share of a moulding's or a turning's triangles that gives its outline."""


def within_budget(made: Finished, limit: int, target: Shape, locked: Bools) -> Finished:
    """With `limit` triangles, or as near as its silhouette allows."""
    free = ((made.parts > 0) | _is_refined(made, target)) & ~locked
    light = simplified(made.mesh, limit, OUTLINE, free, made.parts)
    return replace(with_faces(made, light.mesh, light.faces, light.corners), detail=made.mesh)


def fewest_triangles(assembly: Assembly) -> float:
    """About the lowest limit that its result can meet, from the sketches."""
    target, own = assembly.target, assembly.remains.triangle_count
    plain = min(target.sketch_without(frozenset(assembly.removed)).triangle_count, own)
    density = target.mesh.triangle_count / target.surface.mesh.triangle_count
    borrowed = sum(map(_needed_by, assembly.pieces))
    return density * plain + LEFT_OF_CURVES * (own - plain) + borrowed


def _needed_by(piece: Piece) -> float:
    """Pieces are new in each trial, so their element stands in for them, at about their scale."""
    sketch, model = piece.sketch, piece.element.sketch
    coarseness = sketch.face_areas.mean() / model.face_areas.mean().clip(TINY)
    return sketch.triangle_count * _share_needed(piece.element, round(np.log2(coarseness + TINY)))


@lru_cache(maxsize=256)
def _share_needed(element: Element, doublings: int) -> float:
    """Of its triangles, for its silhouette, once its area has doubled so many times."""
    sketch = element.sketch
    light = simplified(sketch, 0, FORESEEN / 2.0**doublings / size_of(sketch) ** 2).mesh
    return light.triangle_count / sketch.triangle_count


def _is_refined(made: Finished, target: Shape) -> Bools:
    """(F,) the pieces of the target's faces that an edit has cut up to give them a curve."""
    own, sources = made.parts == 0, made.origins.faces
    counts = np.bincount(sources[own], made.mesh.face_sizes[own] - 2, target.source.face_count)
    is_cut = made.mesh.any_corner(made.origins.weights[:, 0] < 1)
    return own & is_cut & (counts > target.source.face_sizes - 2)[sources]
