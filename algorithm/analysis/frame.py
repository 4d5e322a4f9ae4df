"""The canonical frame: how a model is held, which way it faces, and its size."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..geometry.arrays import Bools, Floats
from ..geometry.mesh import Mesh
from ..geometry.sampling import sample
from ..geometry.topology import slivers
from .classes import CLASSES, Classifier, load_classifier, turned_features
from .cutlery import as_told, cutlery_turn
from .handles import handle_turn
from .heading import QUARTER, about_z, find_heading
from .overrides import Overrides, direction
from .views import SAMPLES, unit_sized, unit_sizing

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
# The turn that takes each up axis to Z. A Y-up model's usual front, +Z, goes to -Y.
UPRIGHT = {
    "+X": np.array([[0.0, 0, -1], [0, 1, 0], [1, 0, 0]]),
    "-X": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
    "+Y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-Y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "+Z": np.eye(3),
    "-Z": UPSIDE_DOWN,
}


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
    """Infer from a mesh's geometry alone what `overrides` leave open."""
    said = overrides or Overrides()
    thin = slivers(mesh)
    mesh = mesh.bare().select(~thin) if thin.any() and not thin.all() else mesh.bare()
    upright = UPRIGHT[said.up or "+Z"]
    small, _ = unit_sized(mesh, upright)
    front = None if said.front is None else upright @ direction(said.front)
    points = sample(small, SAMPLES).points
    if said.kind in (None, "cutlery"):
        turn = cutlery_turn(small, points, certain=said.kind is not None)
        if turn is not None:
            turn = as_told(turn, said.up is not None, front)
            return Frame(unit_sizing(mesh, turn @ upright), "cutlery", "hand", "cutlery")
    heading = find_heading(small, points)
    aligned = unit_sized(small, about_z(heading))[0] if heading else small
    chances = (classifier or load_classifier()).chances(turned_features(aligned))
    name, quarters = _class_and_front(_among(chances, said.kind, front), came_aligned=not heading)
    by_handle = name == "vessel" and front is None
    turn = about_z(heading + (handle_turn(aligned) if by_handle else quarters * QUARTER))
    turn = UPSIDE_DOWN @ turn if name == "ceiling" else turn
    return Frame(unit_sizing(mesh, turn @ upright), *MEANINGS[name])


def _among(chances: Floats, kind: str | None, front: Floats | None) -> Floats:
    """`chances` (4, classes), zero for any other kind and any turn that hides the `front` (3,)."""
    classes = [kind in (None, name) for name in CLASSES]
    turns = [front is None or about_z(k * QUARTER)[1] @ front < -0.5 for k in range(4)]
    return np.maximum(chances, 1e-300) * np.outer(turns, classes)


def _class_and_front(chances: Floats, came_aligned: bool) -> tuple[str, int]:
    """The class, and the quarter turns that bring the front to -Y, from `chances` (4, classes).

    Furniture's classes vote as one for the category and the front.
    """
    by_class = np.array([ODDS_OF_FACING_FRONT if came_aligned else 1, 1, 1, 1]) @ chances
    kin = max(map(_kin, CLASSES), key=lambda members: by_class[members].sum())
    by_turn = chances @ kin * [ODDS_TO_TURN if came_aligned else 1.5, 1, 1, 1]
    stays = came_aligned and CLASSES[np.argmax(by_class * kin)] in NEVER_TURNED
    quarters = 0 if stays and by_turn[0] else int(np.argmax(by_turn))
    return CLASSES[np.argmax(chances[quarters] * kin)], quarters


def _kin(name: str) -> Bools:
    """(classes,) which share this class's category and mount."""
    return np.array([MEANINGS[other][:2] == MEANINGS[name][:2] for other in CLASSES])
