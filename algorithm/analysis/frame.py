"""The canonical frame: how a model is held, which way it faces, and its size."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.mesh import Mesh
from .classes import CLASSES, Classifier, load_classifier, turned_features
from .cutlery import cutlery_turn
from .heading import QUARTER, about_z, find_heading, handle_turn
from .views import surface_points, unit_sized

Category = Literal["furniture", "lamp", "cutlery", "vessel"]
Mount = Literal["floor", "ceiling", "wall", "hand"]
Kind = Literal[
    "table", "chair", "sofa", "cabinet", "bed", "standing", "ceiling", "wall", "cutlery", "vessel"
]

# What each of the classifier's classes means. Cars, shoes and the like pass for cabinets.
MEANINGS: dict[str, tuple[Category, Mount, Kind]] = {
    "table": ("furniture", "floor", "table"),
    "chair": ("furniture", "floor", "chair"),
    "sofa": ("furniture", "floor", "sofa"),
    "cabinet": ("furniture", "floor", "cabinet"),
    "bed": ("furniture", "floor", "bed"),
    "other": ("furniture", "floor", "cabinet"),
    "standing": ("lamp", "floor", "standing"),
    "ceiling": ("lamp", "ceiling", "ceiling"),
    "wall": ("lamp", "wall", "wall"),
    "vessel": ("vessel", "floor", "vessel"),
}
# How many times likelier another front must be, to turn a model that came lined up with the axes.
ODDS_TO_TURN = 200.0
UPSIDE_DOWN = np.diag([-1.0, 1, -1])


@dataclass(frozen=True, eq=False)
class Frame:
    """`matrix` (4, 4) turns, moves and evenly scales a model into the canonical frame.

    There its box has a diagonal of one, is centered on the Z axis and starts at z = 0. Z points
    away from what holds the model, so a ceiling lamp is upside down and cutlery stands on its
    handle, wide along X with its upper face to the front. The front, and the room side of a wall
    lamp, is -Y. A vessel's handle points to +X. `kind` is the coarse class.
    """

    matrix: Floats
    category: Category
    mount: Mount
    kind: Kind


def find_frame(mesh: Mesh, classifier: Classifier | None = None) -> Frame:
    """Infer the frame of a Z-up mesh from its geometry alone."""
    mesh = mesh.bare()
    small, _ = unit_sized(mesh, np.eye(3))
    points = surface_points(small)
    turn = cutlery_turn(small, points)
    if turn is not None:
        return Frame(unit_sized(mesh, turn)[1], "cutlery", "hand", "cutlery")
    heading = find_heading(small, points)
    aligned = unit_sized(small, about_z(heading))[0] if heading else small
    chances = (classifier or load_classifier()).chances(turned_features(aligned))
    name = _likeliest_class(chances)
    if name == "vessel":
        handle = handle_turn(points @ about_z(heading).T)
        angle = heading + (handle or 0.0)
    else:
        angle = heading + _front_turn(chances, name, came_aligned=not heading)
    turn = UPSIDE_DOWN @ about_z(angle) if name == "ceiling" else about_z(angle)
    return Frame(unit_sized(mesh, turn)[1], *MEANINGS[name])


def _likeliest_class(chances: Floats) -> str:
    """The likeliest class of the likeliest category and mount: furniture's classes vote as one."""
    by_class = chances.sum(axis=0)
    groups = [MEANINGS[name][:2] for name in CLASSES]
    by_group = np.array([[one == other for other in groups] for one in groups]) @ by_class
    return CLASSES[np.lexsort([by_class, by_group.round(9)])[-1]]


def _front_turn(chances: Floats, name: str, came_aligned: bool) -> float:
    """The whole quarter turns, as an angle, that bring the front to -Y."""
    if came_aligned and name in ("other", "standing", "ceiling"):
        return 0.0
    kin = [MEANINGS[other][:2] == MEANINGS[name][:2] for other in CLASSES]
    by_turn = chances[:, kin].sum(axis=1)
    by_turn[0] *= ODDS_TO_TURN if came_aligned else 1.5
    return float(np.argmax(by_turn) * QUARTER)
