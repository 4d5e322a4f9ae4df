"""A furniture set to try the transfer on, modelled in code."""

from ..geometry.mesh import Mesh
from .chair import chair
from .plain import bench, nightstand, stool, table


def furniture_set() -> dict[str, Mesh]:
    """The exemplar, then the targets: in meters, on the floor at the origin, facing -Y."""
    return {
        "Chair": chair(),
        "Table": table(),
        "Bench": bench(),
        "Stool": stool(),
        "Nightstand": nightstand(),
    }
