"""Triangles that fill a flat polygon with holes."""

from collections.abc import Sequence

import mapbox_earcut
import numpy as np

from .arrays import Floats, Ints, crosses, unit


def tile_rings(rings: Sequence[Floats], normal: Floats) -> Ints:
    """(T, 3) triangles that face `normal` and fill the first ring (n, 3) less the others."""
    across = unit(crosses(normal, np.eye(3)[np.argmin(np.abs(normal))]))
    flat = np.concatenate(rings) @ np.stack([across, crosses(normal, across)], axis=1)
    ends = np.cumsum([len(ring) for ring in rings]).astype(np.uint32)
    tiles = mapbox_earcut.triangulate_float64(flat, ends).reshape(-1, 3).astype(int)
    first, second = (flat[tiles[:, side]] - flat[tiles[:, 0]] for side in (1, 2))
    clockwise = (first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]).sum() < 0
    return tiles[:, ::-1] if clockwise else tiles
