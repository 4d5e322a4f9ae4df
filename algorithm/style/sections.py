"""The cross-section of a member, at whatever angle it lies and however it bends."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..geometry.arrays import Floats, Ints, unit
from ..geometry.rays import Caster
from ..geometry.sampling import sphere_directions, thin
from ..parts.element import Element

PROBES, RAYS = 24, 32
FLATTEST = 2.5
"""A strap or a slat is taken as no more than this much wider than it is thick."""
_ANGLES = np.arange(16) * np.pi / 8
_SPOKES = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Section:
    """`outline` (m, 2) runs counter-clockwise. It is for a `width` of one, and wider along X."""

    outline: Floats
    width: float

    @property
    def is_round(self) -> bool:
        return len(self.outline) == len(_SPOKES)

    def at(self, width: float) -> Floats:
        return width * self.outline


@lru_cache(maxsize=16)
def section_of(member: Element) -> Section | None:
    """The middling one of a few, each found by rays from inside. None for an open sheet."""
    caster, few = Caster(member.sketch), member.samples[thin(len(member.samples), PROBES)]
    depths = caster.cast(few.points - 1e-4 * few.normals, -few.normals)[0]
    few, depths = few[np.isfinite(depths)], depths[np.isfinite(depths)]
    if not len(few):
        return None
    middles = few.points - few.normals * depths[:, None] / 2
    sideways = unit(np.cross(_directions(caster, middles), few.normals))
    rays = _SPOKES[:, :1] * sideways[:, None] + _SPOKES[:, 1:] * few.normals[:, None]
    radii, faces = _lengths(caster, middles, rays)
    closed = np.isfinite(radii).all(axis=1) & (radii.min(axis=1) > 1e-4)
    if not closed.any():
        return None
    sizes = radii[closed, 0::8].sum(axis=1), radii[closed, 4::8].sum(axis=1)
    middling = np.argsort(sizes[0] * sizes[1])[closed.sum() // 2]
    thickness, breadth = sorted(each[middling] for each in sizes)
    breadth = min(breadth, FLATTEST * thickness)
    if member.job in ("top", "panel"):  # Of what has only boards, a post is a few of those.
        thickness = breadth = min(breadth, 0.05)
    walls = caster.mesh.face_normals[faces] @ np.stack([sideways, few.normals], axis=2)
    flat = np.median((np.abs(walls[closed]).max(axis=2) > 0.98).mean(axis=1))
    width = float(np.sqrt(thickness * breadth))
    return Section(_outline(flat) * (breadth, thickness) / width, width)


def _outline(flat: float) -> Floats:
    """(m, 2) within a unit square, with the share `flat` of it along that square's sides."""
    if flat < 0.6:
        return _SPOKES / 2
    quarter = np.array([(1, flat), (flat, 1)] if flat < 0.9 else [(1, 1)]) / 2
    turn = np.array([[0, 1], [-1, 0]])
    return np.vstack([quarter @ np.linalg.matrix_power(turn, n) for n in range(4)])


def _directions(caster: Caster, middles: Floats) -> Floats:
    """(n, 3) the way that the walls round each of `middles` (n, 3) run."""
    rays = np.broadcast_to(sphere_directions(RAYS), (len(middles), RAYS, 3))
    lengths, faces = _lengths(caster, middles, rays)
    walls = caster.mesh.face_normals[faces] / (lengths[..., None] + 1e-4)
    return np.linalg.eigh(walls.transpose(0, 2, 1) @ walls)[1][..., 0]


def _lengths(caster: Caster, middles: Floats, rays: Floats) -> tuple[Floats, Ints]:
    """(n, k) each: how far `rays` (n, k, 3) get from `middles` (n, 3), and the faces met."""
    found = caster.cast(np.repeat(middles, rays.shape[1], axis=0), rays.reshape(-1, 3))
    return found[0].reshape(rays.shape[:2]), found[1].reshape(rays.shape[:2])
