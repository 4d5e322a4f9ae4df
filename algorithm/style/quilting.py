"""A square that tiles, made of overlapping scraps. None is mirrored."""

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints

OVERLAP = 0.3
"""The share of a scrap, on each side, that fades into its neighbors."""
VARIETY = 0.12
"""How much worse a scrap's match counts for each time that its cutting has been used of late."""
TELLING = 2000
"""Scraps of fewer pixels match by chance, and following that would weave a false pattern."""
SCRAPS = 40
CROP = 0.72


def quilt(cuttings: Floats, side: int) -> Floats:
    """(side, side, channels) from `cuttings` (n, h, w, channels) whose means are zero.

    Each scrap is the one whose first channel best goes on from those already laid, so that grain,
    weave and stripes run through. The rows wrap round, so the square has no edge to hide.
    """
    random = np.random.default_rng(0)
    height, width = (min(max(round(CROP * each), 2), side // 2) for each in cuttings.shape[1:3])
    sources = np.arange(SCRAPS) % len(cuttings)
    tops = random.integers(cuttings.shape[1] - height + 1, size=SCRAPS)
    lefts = random.integers(cuttings.shape[2] - width + 1, size=SCRAPS)
    scraps = [
        cuttings[source, top : top + height, left : left + width]
        for source, top, left in zip(sources, tops, lefts, strict=True)
    ]
    guides = np.array([scrap[..., 0].ravel() for scrap in scraps])
    guides /= np.linalg.norm(guides, axis=1, keepdims=True) + TINY
    trust = min(height * width / TELLING, 1)

    fade = np.outer(_fade(height), _fade(width))[..., None]
    weights = np.concatenate([fade, fade**2], axis=2)
    # With room to run over the edges, which is folded back at the end.
    laid = np.zeros((side + height, side + width, cuttings.shape[3] + 2), np.float32)
    guide, wear = np.zeros((side, side), np.float32), np.zeros(len(cuttings))
    for top in _starts(side, height):
        for left in (_starts(side, width) + random.integers(side)) % side:
            area = np.ix_((top + np.arange(height)) % side, (left + np.arange(width)) % side)
            under = guide[area].ravel()
            match = trust * (guides @ under) / (np.linalg.norm(under) + TINY)
            best = (match - VARIETY * (wear[sources] - random.random(SCRAPS))).argmax()
            wear *= 0.85
            wear[sources[best]] += 1
            faded = scraps[best] * fade
            guide[area] += faded[..., 0]
            laid[top : top + height, left : left + width] += np.dstack([faded, weights])
    laid[:height] += laid[side:]
    laid[:, :width] += laid[:, side:]
    square = laid[:side, :side]
    # A plain mean of unlike scraps would lose contrast, and show the overlaps as a grid.
    return square[..., :-2] / (square[..., -2:-1] ** 0.3 * square[..., -1:] ** 0.35)


def _fade(length: int) -> Floats:
    middles = (np.arange(length, dtype=np.float32) + 0.5) / length
    return np.sin(np.pi / 2 * (np.minimum(middles, 1 - middles) / OVERLAP).clip(max=1)) ** 2


def _starts(side: int, length: int) -> Ints:
    count = int(np.ceil(side / max(int((1 - OVERLAP) * length), 1)))
    return np.arange(count) * side // count
