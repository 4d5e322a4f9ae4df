"""Which category a mesh or a cloud of points is, and the frame that its sliders work in."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..analysis.orientation.heading import QUARTER, UPRIGHT, about_z
from ..analysis.orientation.overrides import Overrides, direction
from ..geometry.arrays import Floats
from ..geometry.errors import InputError
from ..geometry.mesh import Mesh
from ..geometry.sampling import box_of
from ..parts.frame import MEANINGS, UPSIDE_DOWN
from ..parts.shape import Shape, find_shape
from .names import CATEGORIES, HANGING, PARTLESS, UNKNOWN
from .recognition import Impression, recognize

SURELY_UNKNOWN = 0.8
USUAL_KINDS = {"furniture": "table", "lamp": "standing"}
"""For the categories that have several. Each of the others is a kind's name too."""
UNLIKE_ANY = (
    f"the shape is unlike any category that has sliders ({', '.join(CATEGORIES)});"
    " name one to go on anyway"
)

Analyzer = Callable[[Mesh, Overrides], Shape]


@dataclass(frozen=True, eq=False)
class Placing:
    """`matrix` (4, 4) turns, moves and evenly scales a model. `kind` is among `voxels.POINTS`."""

    category: str
    matrix: Floats
    kind: str

    @classmethod
    def of(cls, shape: Shape) -> "Placing":
        """Raises `InputError` for a shape that is unlike any category."""
        if (category := _category(shape.frame.kind)) == UNKNOWN:
            raise InputError(UNLIKE_ANY)
        return cls(category, shape.frame.matrix, "mesh")

    def into(self, points: Floats) -> Floats:
        return points @ self.matrix[:3, :3].T + self.matrix[:3, 3]

    def back(self, moves: Floats) -> Floats:
        """Moves (..., 3) in the frame, as moves of the model."""
        return moves @ np.linalg.inv(self.matrix[:3, :3]).T


def shape_as(
    mesh: Mesh, said: Overrides, category: str | None, shape_of: Analyzer = find_shape
) -> Shape:
    """A mesh's analysis, as one of this category if there is one.

    It takes a second analysis only to overrule the first about furniture or a lamp.
    """
    if category is None:
        return shape_of(mesh, said)
    if (
        category in USUAL_KINDS
        and _category((shape := shape_of(mesh, said)).frame.kind) == category
    ):
        return shape
    return shape_of(mesh, replace(said, kind=USUAL_KINDS.get(category, category)))


def place_points(points: Floats, said: Overrides, category: str | None) -> Placing:
    """A few thousand `points` (n, 3), which are taken to be lined up with the axes."""
    turn = UPRIGHT[said.up or "+Z"]
    few = points @ turn.T
    impression = recognize(few)
    if said.kind:
        name = HANGING if said.kind == "ceiling" else _category(said.kind)
    elif category == "lamp":
        name = max(category, HANGING, key=impression.chances.__getitem__)
    else:
        name = category or _known(impression)
    turn = (_on_its_handle(few) if name == "cutlery" else _to_front(few, name, said)) @ turn
    matrix = np.eye(4)
    matrix[:3, :3] = UPSIDE_DOWN @ turn if name == HANGING else turn
    low, high = box_of(points @ matrix[:3, :3].T)
    matrix[:3, 3] = -np.r_[(low + high)[:2] / 2, low[2]]
    matrix[:3] /= np.linalg.norm(high - low)
    kind = "scan" if impression.scanned else "points"
    return Placing("lamp" if name == HANGING else name, matrix, kind)


def _category(kind: str) -> str:
    if kind == "shapeless":
        return UNKNOWN
    return kind if kind in PARTLESS else MEANINGS[kind][0]


def _known(impression: Impression) -> str:
    if impression.chances[UNKNOWN] > SURELY_UNKNOWN:
        raise InputError(UNLIKE_ANY)
    return impression.likeliest


def _to_front(points: Floats, name: str, said: Overrides) -> Floats:
    """(3, 3) quarter turns. A fin, a collar or a cabin, the highest part, is toward the rear."""
    rear = np.array([0.0, 1])
    if said.front:
        rear = -(UPRIGHT[said.up or "+Z"] @ direction(said.front))[:2]
    elif name in PARTLESS:
        low, high = box_of(points)
        top = points[points[:, 2] > 0.8 * high[2] + 0.2 * low[2]].mean(axis=0)
        offset = ((2 * top - low - high) / (high - low + 1e-9))[:2]
        if name == "car" and high[0] - low[0] > high[1] - low[1]:
            rear = np.array([np.copysign(1, offset[0]), 0])
        elif name != "car" and np.abs(offset).max() > 0.45 and offset[1] < 0.3:
            rear = offset
    return about_z(QUARTER * round(np.arctan2(*rear) / QUARTER))


def _on_its_handle(points: Floats) -> Floats:
    """(3, 3) stands cutlery up, with its wider end on top."""
    centered = points - points.mean(axis=0)
    thin, wide, long = np.linalg.eigh(centered.T @ centered)[1].T
    long = long * np.copysign(1, (centered @ long) @ (centered @ wide) ** 2)
    back = thin * np.copysign(1, thin @ (0, 0.5, -1))
    return np.stack([np.cross(back, long), back, long])
