"""What each face of a model is for, as far as its finish goes.

The labeller says what a place is, and the artist's own colors say which places are of one stuff.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.arrays import TINY, Bools, Floats, Ints, marked, rows, sum_by
from ..geometry.topology import grid_cells, pair_numbers, renumbered
from ..parts.roles import ROLES
from ..parts.shape import Shape

DUTY_ROLES = {
    "members": (
        *("leg", "pedestal", "plinth", "runner", "post", "rail", "stretcher", "infill", "crest"),
        *("ornament", "stem", "mount", "unknown"),
    ),
    "tops": ("top", "seat"),
    "shelves": ("shelf",),
    "panels": ("panel", "slab", "wall", "spout", "lid"),
    "fronts": ("front",),
    "upholstery": ("cushion",),
    "shades": ("shade",),
    "hardware": ("handle",),
    "blades": ("blade",),
    "contents": ("pane", "bulb", "mattress", "loose", "shadow"),
}
"""A seat is upholstery if it is soft. Contents keep their own finish, and offer none."""
DUTIES = tuple(DUTY_ROLES)
BOARDS = DUTIES[1:5]
HARD = DUTIES[:5]
STUFFS = np.maximum(np.arange(len(DUTIES)) - len(HARD) + 1, 0)
"""(duties,) the hard ones may well share a color, so they are one stuff."""
_OF_STUFF = np.eye(STUFFS.max() + 1)[STUFFS]
AGREED = 0.7
"""A smooth patch of one color has one duty if this much of it does, so no border is ragged."""
FEW_FACES = 16


@dataclass(frozen=True, eq=False)
class Duties:
    """For each face of a shape's mesh (F,): its index in `DUTIES`, its part, how much of it is
    seen, and its chance of being soft."""

    kinds: Ints
    parts: Ints
    seen: Floats
    soft: Floats


def serving(kinds: Ints, *duties: str) -> Bools:
    """Which of `kinds`, as indices into `DUTIES`, are one of `duties`."""
    return np.isin(DUTIES, duties)[kinds]


@lru_cache(maxsize=4)
def duties_of(shape: Shape) -> Duties:
    cells, surface = shape.anatomy.labelling.cells, shape.surface
    faces, count = surface.samples.faces, surface.mesh.face_count
    weights = surface.samples.areas * (surface.seen + 0.05)
    votes = _settled(shape, _chances(shape), weights / weights.sum()) * weights[:, None]
    speakers = _speakers(shape)

    by_face = sum_by(faces, votes, count) + TINY * votes[speakers]
    by_patch = sum_by(cells.patches, by_face, cells.patches.max() + 1)
    stuffs = by_patch @ _OF_STUFF
    agreed = stuffs.max(axis=1) > AGREED * stuffs.sum(axis=1)
    # A patch of a few faces is one side of a board, which nobody paints in triangles.
    whole = agreed | (np.bincount(cells.patches) <= FEW_FACES)
    kinds = np.where(whole[cells.patches], _likeliest(by_patch)[cells.patches], _likeliest(by_face))

    patches = cells.patches[faces]
    totals = (np.bincount(patches, each, len(agreed)) for each in (surface.seen, None))
    seen = (next(totals) / next(totals).clip(1))[cells.patches]
    lifted = slice(None) if shape.proxy.nearest is None else shape.proxy.nearest
    solid = np.array([each.is_solid for each in shape.mesh.materials])[shape.mesh.face_materials]
    kinds = np.where(solid, _on_mesh(shape, kinds), DUTIES.index("contents"))
    anatomy, speakers = shape.anatomy, speakers[lifted]
    parts, soft = anatomy.grouping.parts[speakers], anatomy.labelling.soft[speakers]
    return Duties(kinds, parts, seen[lifted], soft)


def _on_mesh(shape: Shape, kinds: Ints) -> Ints:
    """From the sketch's faces. Those of a dense model straddle the borders of its materials."""
    nearest, slots = shape.proxy.nearest, shape.mesh.face_materials
    if nearest is None:
        return kinds
    kinds, count = kinds[nearest], len(DUTIES)
    table = np.bincount(slots * count + kinds, shape.mesh.face_areas, (slots.max() + 1) * count)
    usual = table.reshape(-1, count).argmax(axis=1)[slots]
    return np.where(slots[shape.proxy.standing_for][nearest] == slots, kinds, usual)


def _chances(shape: Shape) -> Floats:
    """(n, duties) for each sample of the surface."""
    labelling = shape.anatomy.labelling
    table = np.array([np.isin(ROLES, roles) for roles in DUTY_ROLES.values()], float).T
    if shape.frame.category in ("vessel", "cutlery"):  # A grip is no fitting.
        table[ROLES.index("handle")] = np.equal(DUTIES, "members")
    chances = labelling.chances @ table
    padded = labelling.chances[:, ROLES.index("seat")] * labelling.soft
    chances[:, DUTIES.index("tops")] -= padded
    chances[:, DUTIES.index("upholstery")] += padded
    return chances.clip(1e-9)


def _settled(shape: Shape, chances: Floats, weights: Floats) -> Floats:
    """`chances` (n, duties), given that one color, and one loose part, tends to be one stuff."""
    faces = shape.surface.samples.faces
    looks = shape.anatomy.labelling.cells.finishes.looks[faces]
    bodies = _copies(shape)[faces] * (looks.max() + 1) + looks
    colored = np.bincount(looks, weights).max() < 0.999
    settled = chances
    for _ in range(3):
        mass = settled * weights[:, None]
        by_look, by_body = (_shares(groups, mass) for groups in (looks, bodies))
        # On a model of one color, a rare stuff is no less likely for being rare.
        odds = (by_look @ _OF_STUFF + 0.01) / (mass.sum(axis=0) @ _OF_STUFF + 0.01) ** (
            1 - colored / 2
        )
        settled = chances * rows(odds[:, STUFFS], looks) * rows(np.sqrt(by_body + 0.1), bodies)
        settled /= settled.sum(axis=1, keepdims=True)
    return settled


def _copies(shape: Shape) -> Ints:
    """A label for each face of the sketch, equal on loose parts of one size, such as all knobs."""
    surface = shape.surface
    sizes = np.sort(surface.part_boxes[1] - surface.part_boxes[0], axis=1)
    counts = np.bincount(surface.parts)
    return pair_numbers(renumbered(counts), renumbered(grid_cells(sizes, 2e-3)))[surface.parts]


def _shares(groups: Ints, mass: Floats) -> Floats:
    """(groups, duties) how each group of samples divides its `mass` (n, duties)."""
    totals = sum_by(groups, mass, groups.max() + 1)
    return totals / totals.sum(axis=1, keepdims=True).clip(TINY)


def _likeliest(votes: Floats) -> Ints:
    """(m,) the stuff with most `votes` (m, duties), and then the duty."""
    stuffs = (votes @ _OF_STUFF).argmax(axis=1)
    return np.where(stuffs[:, None] == STUFFS, votes, -1).argmax(axis=1)


def _speakers(shape: Shape) -> Ints:
    """A sample for each face of the sketch: on it, or the nearest of its color and loose part."""
    surface, looks = shape.surface, shape.anatomy.labelling.cells.finishes.looks
    faces, count = surface.samples.faces, surface.mesh.face_count
    speakers, missed = np.zeros(count, dtype=int), ~marked(faces, count)
    speakers[faces] = np.arange(len(faces))
    if missed.any():
        kin = np.column_stack([0.05 * np.sin(surface.parts[:, None] * [1, 2.7]), 0.3 * looks])
        tree = cKDTree(np.hstack([surface.samples.points, kin[faces]]), balanced_tree=False)
        places = np.hstack([surface.mesh.face_centers, kin])[missed]
        speakers[missed] = tree.query(places, eps=0.5)[1]
    return speakers
