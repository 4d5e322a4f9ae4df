"""Pictures of a mesh, ray cast in a photographer's studio, with no screen or GPU."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ...algorithm import Mesh
from ...algorithm.geometry.arrays import Floats, unit
from ...algorithm.geometry.rays import Caster
from ...algorithm.geometry.srgb import to_bytes
from .lighting import BACKDROP, floor_shadow, shade
from .surface import Surface

SUPERSAMPLING = 2
DISTANCE = 3.2
"""From the camera to the model's center, in model diagonals: a portrait lens."""
MARGIN = 1.16


@dataclass(frozen=True)
class Camera:
    """`axes` (3, 3) are right, up and back. `window` (2, 2) bounds the view at depth one."""

    axes: Floats
    window: Floats

    @classmethod
    def facing(cls, points: Floats, azimuth: float, elevation: float, aspect: float) -> "Camera":
        """Aimed so that `points` (n, 3), which lie round the origin, fill the picture."""
        turn, tilt = np.radians([azimuth, elevation])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        back = np.array([np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)])
        axes = np.stack([right, np.cross(back, right), back])
        seen = points @ axes.T
        flat = seen[:, :2] / (DISTANCE - seen[:, 2:])
        half = MARGIN / 2 * np.max(np.ptp(flat, axis=0) / (aspect, 1)) * np.array([aspect, 1])
        middle = (flat.min(axis=0) + flat.max(axis=0)) / 2
        return cls(axes, np.stack([middle - half, middle + half]))

    @property
    def eye(self) -> Floats:
        return DISTANCE * self.axes[2]

    def rays(self, width: int, height: int) -> Floats:
        """(height * width, 3) directions, row by row from the top left."""
        (left, bottom), (right, top) = self.window
        across = np.linspace(left, right, width)[None, :, None] * self.axes[0]
        down = np.linspace(top, bottom, height)[:, None, None] * self.axes[1] - self.axes[2]
        return unit((across.astype(np.float32) + down.astype(np.float32)).reshape(-1, 3))


def render(
    mesh: Mesh,
    size: int | tuple[int, int] = 512,
    azimuth: float = 32,
    elevation: float = 20,
    frame: Floats | None = None,
) -> Image.Image:
    """The mesh on a pale floor. `size` is a square's side, or (width, height).

    Angles are in degrees; azimuth 0 looks at the front and 90 at the +X side. The picture takes
    in the points `frame` (n, 3), by default the mesh's own: share them to compare two models.
    """
    width, height = (size, size) if isinstance(size, int) else size
    framed = mesh.points if frame is None else frame
    center = (framed.min(axis=0) + framed.max(axis=0)) / 2
    diagonal = np.linalg.norm(np.ptp(framed, axis=0)) or 1.0
    camera = Camera.facing((framed - center) / diagonal, azimuth, elevation, width / height)
    triangles = mesh.from_corners(mesh.triangle_corners.ravel(), np.full(len(mesh.triangles), 3))
    caster = Caster(replace(triangles, vertices=(triangles.vertices - center) / diagonal))

    shape = (SUPERSAMPLING * height, SUPERSAMPLING * width)
    rays = camera.rays(shape[1], shape[0])
    surface = Surface.seen(caster, camera.eye, rays, shape)
    shadow = floor_shadow(caster, camera.eye, rays, camera.axes, height)
    shadow *= _vignette(*shape).ravel()
    colors = (1 - shadow[:, None]).astype(np.float32) * BACKDROP
    colors[surface.pixels] = shade(caster, surface, -rays[surface.pixels], camera.axes)
    return Image.fromarray(to_bytes(colors).reshape(*shape, 3)).reduce(SUPERSAMPLING)


def _vignette(height: int, width: int) -> Floats:
    """Falls to zero at the edges, so that pictures side by side show no seam."""
    down, across = (
        np.sin(np.pi / 2 * np.minimum(7 * (1 - np.abs(np.linspace(-1, 1, count))), 1)) ** 2
        for count in (height, width)
    )
    return np.outer(down, across)
