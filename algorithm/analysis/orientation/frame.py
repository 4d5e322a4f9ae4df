"""The canonical frame: how a model is held, which way it faces, and its size."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...geometry.arrays import Bools, Floats
from ...geometry.mesh import Mesh
from ...geometry.topology import slivers
from .classes import Classifier, load_classifier
from .cutlery import as_told, cutlery_turn
from .handles import handle_turn
from .heading import QUARTER, about_z
from .overrides import Overrides, direction
from .pose import UPRIGHT, Pose
from .views import unit_sizing

Category = Literal["furniture", "lamp", "cutlery", "vessel"]
Mount = Literal["floor", "ceiling", "wall", "hand"]
Kind = Literal[
    "table", "chair", "sofa", "cabinet", "bed", "standing", "ceiling", "wall", "cutlery", "vessel"
]

# What the classifier's classes mean, in its order. Cars, shoes and the like pass for cabinets.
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
UPSIDE_DOWN = UPRIGHT["-Z"]
DOUBT = 0.1
"""Another category that is this likely may be the right one."""


@dataclass(frozen=True, eq=False)
class Frame:
    """`matrix` (4, 4) turns, moves and evenly scales a model into the canonical frame.

    There its box has a diagonal of one, is centered on the Z axis and starts at z = 0. Z points
    away from what holds the model, so a ceiling lamp is upside down and cutlery stands on its
    handle, wide along X with its upper face to the front. The front, and the room side of a wall
    lamp, is -Y. A vessel's handle points to +X. `kind` is the coarse class.
    `doubts` are the frames that it would have in the other categories that it may well belong to.
    """

    matrix: Floats
    category: Category
    mount: Mount
    kind: Kind
    doubts: tuple["Frame", ...] = ()


def find_frame(
    mesh: Mesh, classifier: Classifier | None = None, overrides: Overrides | None = None
) -> Frame:
    """Infer from a mesh's geometry alone what `overrides` leave open."""
    said = overrides or Overrides()
    thin = slivers(mesh)
    mesh = mesh.bare().select(~thin) if thin.any() and not thin.all() else mesh.bare()
    pose = Pose(mesh, said.up or "+Z", classifier or load_classifier())
    front = None if said.front is None else UPRIGHT[pose.up] @ direction(said.front)
    if said.kind in (None, "cutlery"):
        turn = cutlery_turn(pose.small, pose.points, certain=said.kind is not None)
        if turn is not None:
            turn = as_told(turn, said.up is not None, front) @ UPRIGHT[pose.up]
            return Frame(unit_sizing(mesh, turn), "cutlery", "hand", "cutlery")
    if said.up is None and said.front is None:
        pose = pose.righted()
    allowed = np.array([said.kind in (None, name) for name in MEANINGS])
    frame = _frame_among(pose, allowed, front)
    categories = np.array([category for category, _, _ in MEANINGS.values()])
    chances = _by_class(pose, pose.chances) * allowed
    others = [categories == other for other in sorted(set(categories) - {frame.category})]
    likely = [each for each in others if chances[each].sum() > DOUBT * chances.sum()]
    return replace(frame, doubts=tuple(_frame_among(pose, each, front) for each in likely))


def _frame_among(pose: Pose, classes: Bools, front: Floats | None) -> Frame:
    """The likeliest frame of one of `classes`, with `front` (3,) toward -Y if that is known."""
    turns = [front is None or about_z(k * QUARTER)[1] @ front < -0.5 for k in range(4)]
    chances = np.maximum(pose.chances, 1e-300) * np.outer(turns, classes)
    name, quarters = _class_and_front(pose, chances)
    by_handle = name == "vessel" and front is None
    turn = about_z(pose.heading + (handle_turn(pose.aligned) if by_handle else quarters * QUARTER))
    turn = UPSIDE_DOWN @ turn if name == "ceiling" else turn
    return Frame(unit_sizing(pose.mesh, turn @ UPRIGHT[pose.up]), *MEANINGS[name])


def _by_class(pose: Pose, chances: Floats) -> Floats:
    return np.array([1 if pose.heading else ODDS_OF_FACING_FRONT, 1, 1, 1]) @ chances


def _class_and_front(pose: Pose, chances: Floats) -> tuple[str, int]:
    """The class, and the quarter turns that bring the front to -Y, from `chances` (4, classes).

    Furniture's classes vote as one for the category and the front.
    """
    names, by_class = list(MEANINGS), _by_class(pose, chances)
    kin = max(map(_kin, names), key=lambda members: by_class[members].sum())
    by_turn = chances @ kin * [1.5 if pose.heading else ODDS_TO_TURN, 1, 1, 1]
    stays = not pose.heading and names[np.argmax(by_class * kin)] in NEVER_TURNED
    quarters = 0 if stays and by_turn[0] else int(np.argmax(by_turn))
    return names[np.argmax(chances[quarters] * kin)], quarters


def _kin(name: str) -> Bools:
    """(classes,) which share this class's category and mount."""
    return np.array([meaning[:2] == MEANINGS[name][:2] for meaning in MEANINGS.values()])
