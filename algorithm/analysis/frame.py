"""The canonical frame: how a model is held, which way it faces, and its size."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from .classes import CLASSES, Classifier, load_classifier, turned_features
from .cutlery import cutlery_turn
from .handles import handle_turn
from .heading import QUARTER, about_z, find_heading
from .overrides import Overrides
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
# A model that comes lined up with the axes nearly always faces front, and a wrong turn costs far
# more than a missed one: another front must be this many times likelier.
ODDS_OF_FACING_FRONT = 10.0
ODDS_TO_TURN = 200.0
NEVER_TURNED = ("other", "standing", "ceiling")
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


def find_frame(
    mesh: Mesh, classifier: Classifier | None = None, overrides: Overrides | None = None
) -> Frame:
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
    name, quarters = _class_and_front(chances, came_aligned=not heading)
    front = handle_turn(aligned) if name == "vessel" else quarters * QUARTER
    turn = about_z(heading + front)
    turn = UPSIDE_DOWN @ turn if name == "ceiling" else turn
    return Frame(unit_sized(mesh, turn)[1], *MEANINGS[name])


def _class_and_front(chances: Floats, came_aligned: bool) -> tuple[str, int]:
    """The class, and the quarter turns that bring the front to -Y, from `chances` (4, classes).

    Furniture's classes vote as one for the category and the front.
    """
    by_class = np.array([ODDS_OF_FACING_FRONT if came_aligned else 1, 1, 1, 1]) @ chances
    kin = max(map(_kin, CLASSES), key=lambda members: by_class[members].sum())
    by_turn = chances @ kin * [ODDS_TO_TURN if came_aligned else 1.5, 1, 1, 1]
    stays = came_aligned and CLASSES[np.argmax(by_class * kin)] in NEVER_TURNED
    quarters = 0 if stays else int(np.argmax(by_turn))
    return CLASSES[np.argmax(chances[quarters] * kin)], quarters


def _kin(name: str) -> Bools:
    """(classes,) which share this class's category and mount."""
    return np.array([MEANINGS[other][:2] == MEANINGS[name][:2] for other in CLASSES])
