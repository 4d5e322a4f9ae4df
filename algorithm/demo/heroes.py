"""Three unlike exemplars with textures: in meters, on the floor at the origin, facing -Y."""

from ..geometry.mesh import Mesh
from .armchair import armchair
from .chair import VELVET, WALNUT, chair
from .cupboard import cupboard
from .dressing import dressed
from .textures import brocade, paint, tweed, wood


def heroes() -> dict[str, Mesh]:
    walnut = wood("Walnut", (0.22, 0.085, 0.032), (0.05, 0.016, 0.007), 0.35)
    teak = wood("Teak", (0.4, 0.18, 0.065), (0.18, 0.065, 0.022), 0.4)
    oak = wood("Oak", (0.55, 0.38, 0.2), (0.3, 0.18, 0.08), 0.5)
    green = brocade("Brocade", (0.012, 0.1, 0.095), (0.12, 0.25, 0.16))
    mustard = tweed("Tweed", (0.66, 0.38, 0.04), (0.36, 0.17, 0.015))
    blue = paint("Blue Paint", (0.2, 0.33, 0.42), (0.13, 0.24, 0.33), 0.5)
    return {
        "Chair": dressed(chair(), {WALNUT: walnut, VELVET: green}),
        "Armchair": dressed(armchair(teak, mustard)),
        "Cupboard": dressed(cupboard(blue, oak)),
    }
