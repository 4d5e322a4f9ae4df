"""A room of plain furniture. Its back wall is at y = 0, and it is open toward -Y."""

from typing import NamedTuple

from ..geometry.material import Material
from ..geometry.mesh import Mesh, join
from .dressing import dressed
from .modelling import board
from .pieces import CANVAS, bed, bookcase, lamp, mirror, nightstand, sofa, stool, wardrobe
from .plain import PINE, bench, table
from .textures import tweed, wood

WIDTH, DEPTH, HEIGHT = 7.6, 4.4, 2.8
PLASTER = Material("Plaster", (0.74, 0.71, 0.65, 1.0), roughness=0.9)
SKIRTING = Material("Skirting", (0.85, 0.84, 0.8, 1.0), roughness=0.5)


class Place(NamedTuple):
    x: float
    y: float
    z: float = 0.0
    degrees: float = 0.0


PLACES = {
    "Bed": Place(4.85, -1.2),
    "Wardrobe": Place(6.95, -0.38),
    "Sofa": Place(1.72, -0.62),
    "Bookcase": Place(3.32, -0.25),
    "Lamp": Place(0.4, -0.45),
    "Table": Place(2.6, -3.05),
    "Bench": Place(0.36, -2.0, degrees=90),
    "Mirror": Place(0.04, -2.0, 1.15, degrees=90),
    "Nightstand": Place(6.02, -0.32),
    "Stool": Place(1.55, -3.15, degrees=-10),
    "Chair": Place(5.0, -5.0, degrees=-15),
    "Armchair": Place(6.0, -5.0, degrees=-15),
    "Cupboard": Place(7.1, -5.0, degrees=-15),
}
"""Where each piece stands in the room, and each hero in front of it."""


def furniture() -> dict[str, Mesh]:
    """The largest first, since it leads: in meters, on the floor at the origin, facing -Y."""
    swaps = {
        PINE: wood("Pine", (0.7, 0.53, 0.32), (0.55, 0.37, 0.19), 0.6),
        CANVAS: tweed("Canvas", (0.46, 0.46, 0.45), (0.33, 0.33, 0.33)),
    }
    makers = bed, wardrobe, sofa, bookcase, lamp, table, bench, mirror, nightstand, stool
    return {make.__name__.title(): dressed(make(), swaps) for make in makers}


def floor_and_walls() -> Mesh:
    """The back wall and the left one."""
    ash = wood("Floor", (0.62, 0.58, 0.52), (0.5, 0.45, 0.38), 0.45)
    plank, wall, skirting = 0.2, 0.1, 0.014
    parts = [
        board((0, -(row + 1) * plank, -0.03), (WIDTH, -row * plank, 0), ash)
        for row in range(round(DEPTH / plank))
    ]
    parts += [
        board((-wall, 0, -0.03), (WIDTH, wall, HEIGHT), PLASTER),
        board((-wall, -DEPTH, -0.03), (0, 0, HEIGHT), PLASTER),
        board((0, -skirting, 0), (WIDTH, 0, 0.11), SKIRTING),
        board((0, -DEPTH, 0), (skirting, -skirting, 0.11), SKIRTING),
    ]
    return dressed(join(parts))
