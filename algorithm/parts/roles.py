"""The jobs that a part can have. docs/parts.md defines each."""

import numpy as np

from ..geometry.arrays import Bools, Ints

ROLES = (
    *("leg", "pedestal", "plinth", "runner", "slab", "post", "rail", "stretcher", "infill"),
    *("crest", "top", "shelf", "seat", "panel", "front", "pane", "cushion", "mattress"),
    *("handle", "ornament", "stem", "mount", "shade", "bulb", "wall", "spout", "lid", "blade"),
    *("loose", "shadow", "unknown"),
)
ASSEMBLIES = ("", "back", "arm", "footboard")
"""What a part of a seat or a bed may belong to. A headboard is a back."""
KINDS = (
    *("table", "chair", "sofa", "cabinet", "bed", "other"),
    *("standing", "ceiling", "wall", "vessel", "cutlery"),
    *("car", "shoe", "airplane", "shapeless"),
)

SUPPORTS = ("leg", "pedestal", "plinth", "runner", "slab")
DECKS = ("top", "seat", "mattress")
NOT_BUILT_IN = ("loose", "shadow")


def among(roles: Ints, *names: str) -> Bools:
    """Which of `roles`, as indices into `ROLES`, are one of `names`."""
    return np.array([each in names for each in ROLES])[roles]


def label(role: str, assembly: str = "", soft: bool = False) -> int:
    """All that is known of a place on a model, in one byte."""
    return ROLES.index(role) | ASSEMBLIES.index(assembly) << 5 | soft << 7


def unpack(labels: Ints) -> tuple[Ints, Ints, Ints]:
    """Each `label`'s role, assembly and softness."""
    return labels & 31, labels >> 5 & 3, labels >> 7


def roles_of(kind: str) -> Bools:
    """(roles,) those that a model of this kind can have."""
    own: dict[str, tuple[str, ...]] = {"vessel": ("wall", "spout", "lid"), "cutlery": ("blade",)}
    own |= dict.fromkeys(("standing", "ceiling", "wall"), ("stem", "mount", "shade", "bulb"))
    if kind in own:
        return np.isin(ROLES, (*own[kind], "handle", "ornament", *NOT_BUILT_IN))
    if kind in ("table", "chair", "sofa", "cabinet", "bed"):
        return ~np.isin(ROLES, sum(own.values(), ()))
    return np.ones(len(ROLES), dtype=bool)
