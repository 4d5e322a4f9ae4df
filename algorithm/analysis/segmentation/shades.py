"""A lamp's shades: hollow parts round an axis, however many there are and wherever they point."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats, unit
from ...geometry.cutting import Region
from ...geometry.sampling import Samples, box_of
from ..surface import Surface
from .fragments import Fragments
from .levels import Levels

LEAST_AREA = 0.02
"""Of the whole lamp's."""
MOST_SHADES = 12
UPRIGHT = np.cos(np.radians(15))


@dataclass(frozen=True, eq=False)
class Hood:
    """`axes` (3, 3) has a shade's directions as rows, the last from its mouth to its crown."""

    center: Floats
    axes: Floats
    radius: float
    height: float

    @classmethod
    def of(cls, samples: Samples, up: float = 1) -> "Hood":
        """The crown is the end that is `up` (+1 or -1) along Z, or of a tilted one the narrower."""
        axis = _axis(samples)
        axis = axis * (np.sign(axis[2] * up) or 1)
        along = samples.points @ axis
        spread = np.linalg.norm(np.cross(samples.points - samples.center, axis), axis=1)
        upper = along > along.mean()
        if abs(axis[2]) < 1 and spread[upper].mean() > 1.12 * spread[~upper].mean():
            axis = -axis
        across = unit(np.cross(np.eye(3)[1], axis) + 1e-9 * np.eye(3)[0])
        axes = np.array([across, np.cross(axis, across), axis])
        box = box_of(samples.points @ axes.T)
        # A bracket on one side must not move the axis.
        center = np.append((axes @ samples.center)[:2], box[:, 2].mean())
        radius, height = np.abs(box - center)[:, :2].min(axis=0).max(), np.ptp(box[:, 2])
        return cls(center @ axes, axes, max(float(radius), 1e-4), max(float(height), 1e-4))

    def local(self, points: Floats) -> Floats:
        """(n, 3) from the middle, along `axes`."""
        return (points - self.center) @ self.axes.T


def _axis(samples: Samples) -> Floats:
    """(3,) the line that the normals come nearest to meeting; Z where that will do."""
    normals = samples.normals
    moments = np.cross(samples.points - samples.center, normals)
    moments -= normals @ np.linalg.lstsq(normals, moments, rcond=1e-3)[0]
    errors = moments.T @ moments / (((samples.points - samples.center) ** 2).sum() + 1e-12)
    values, vectors = np.linalg.eigh(errors)
    # A dome is as round about any axis as about Z.
    tilted = abs(vectors[2, 0]) < UPRIGHT and values[0] < 0.2 * (errors[2, 2] - 0.01)
    return vectors[:, 0] if tilted else np.eye(3)[2]


def find_shades(surface: Surface, levels: Levels) -> list[Region]:
    """The largest hollow loose part of the head and those like it, each with what it holds."""
    owners = surface.parts[surface.samples.faces]
    areas = np.bincount(owners, surface.samples.areas)
    found: list[Region] = []
    first = 0.0
    for part in np.argsort(-areas, kind="stable")[: 2 * MOST_SHADES]:
        own = surface.samples[owners == part]
        if areas[part] < max(LEAST_AREA * areas.sum(), 0.8 * first):
            break
        if own.center[2] > 0.8 * levels.work and own.bounds[0, 2] > 0.02:
            hood = Hood.of(own)
            if _is_hollow(hood, own):
                first = first or areas[part]
                found.append(_within(surface, hood))
    return found[:MOST_SHADES]


def _is_hollow(hood: Hood, samples: Samples) -> bool:
    """Whether it is a wall all round its axis, neither a disc nor a pole."""
    local = hood.local(samples.points)
    radii = np.linalg.norm(local[:, :2], axis=1)
    outward = np.abs(((samples.normals @ hood.axes.T)[:, :2] * unit(local[:, :2])).sum(axis=1))
    sectors, _ = np.histogram(np.arctan2(local[:, 1], local[:, 0]), 8, (-np.pi, np.pi))
    return bool(
        0.4 < hood.height / hood.radius < 5
        and np.median(radii) > 0.5 * hood.radius
        and outward.mean() > 0.4
        and sectors.min() > 0.4 * sectors.mean()
    )


def _within(surface: Surface, hood: Hood) -> Region:
    """The loose parts within a hood's reach that hang together: its wall, struts and trims."""
    mesh = surface.mesh
    local = hood.local(mesh.points)
    radii, owners = np.linalg.norm(local[:, :2], axis=1), surface.parts[mesh.corner_faces]
    # A finial may stand well out from the end that is away from the mount.
    away = local[:, 2] * np.sign(hood.axes[2, 2]) / hood.height
    beyond = (radii > 1.45 * hood.radius) | (away < -0.85) | (away > 1.4)
    reach = Region.of_faces((np.bincount(owners, beyond) == 0)[surface.parts])
    return Fragments(surface, reach).assemblies()[0]
