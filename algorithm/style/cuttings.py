"""Plain, flat rectangles of a look, cut from its maps with the grain running along them."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints, crosses, dots, norms, rows, sum_by, unit
from ..geometry.material import Map
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import thin
from ..parts.shape import Shape
from .duties import STUFFS, duties_of
from .grain import grain_frames
from .looks import Look
from .spots import Spots, gradients
from .texels import Texels, uvs_of

CANDIDATES = 96
SIZES = 7
ENOUGH = 10
"""With this many places to cut from, larger cuttings are worth more than further places."""
FLAT = 0.75
"""The cosine of how far the surface may turn within a cutting, as it does round a leg."""
CLEAR_GRAIN = 0.35
"""How much of an image's change must be in one direction, for that to overrule the part's form."""
WINDOW, GRAIN_WIDTH = 9, 0.0025
"""Grain is looked for in this many steps of at least this many meters."""


@dataclass(frozen=True, eq=False)
class Places:
    """`spots`, each with the directions `axes` (n, 2, 3) along and across its grain."""

    spots: Spots
    axes: Floats

    def __getitem__(self, which: Ints) -> "Places":
        return Places(self.spots[which], self.axes[which])

    def steps(self, image: Map) -> Floats:
        """(n, 2, 2) where a length along each axis leads in a map's image."""
        mesh = self.spots.mesh
        slopes = gradients(mesh, uvs_of(mesh, image), self.spots.triangles)
        return self.axes @ slopes.transpose(0, 2, 1)

    def around(self, image: Map, offsets: Floats) -> Floats:
        """(n, a, b, 2) the places in the image that lie `offsets` (a, b, 2) from each spot."""
        middles = self.spots.blend(uvs_of(self.spots.mesh, image)).astype(np.float32)
        steps = offsets.reshape(-1, 2).astype(np.float32) @ self.steps(image).astype(np.float32)
        return (middles[:, None] + steps).reshape(len(middles), *offsets.shape)


def offsets_of(along: Floats, across: Floats) -> Floats:
    """(across, along, 2) a grid, with the grain along its rows as in a swatch."""
    return np.stack(np.meshgrid(along, across), axis=-1)


def texel_length(look: Look, image: Map) -> float:
    """How long a texel of a map is on the model, where it has this look."""
    spots, size = look.paintwork.spots[look.own], look.paintwork.texels.size(image)
    slopes = gradients(spots.mesh, uvs_of(spots.mesh, image) * size, spots.triangles)
    return float(1 / np.sqrt(np.median(norms(crosses(slopes[:, 0], slopes[:, 1]))) + TINY))


def find_places(
    shape: Shape, look: Look, image: Map, pixel: float, largest: float
) -> tuple[Places, Floats] | None:
    """Where the look can be cut, and the cuttings' length and width (2,), at most `largest`.

    A swatch's `pixel` is a length on the model too. None if no place is a few pixels wide.
    """
    own = np.flatnonzero(look.own)
    spots = look.paintwork.spots[own[thin(len(own), CANDIDATES)]]
    places = _with_the_grain(shape, spots, look.paintwork.texels, image, pixel)
    halves = np.geomspace(max(0.75 * pixel, largest / 48), largest / 2, SIZES)
    slack = 0.25 * np.minimum.outer(halves, halves) + 0.5 * pixel
    fits = _strays(_same_stuff(shape, spots), places, image, halves) < slack
    counts = fits.sum(axis=0)
    # Grain needs length more than width.
    worth = np.minimum(counts, ENOUGH) * np.outer(halves**0.8, halves) * (counts > 1)
    across, along = np.unravel_index(worth.argmax(), worth.shape)
    if not worth.any():
        return None
    return places[np.flatnonzero(fits[:, across, along])], 2 * halves[[along, across]]


def _with_the_grain(shape: Shape, spots: Spots, texels: Texels, image: Map, pixel: float) -> Places:
    """By each part's form, unless its image clearly runs another way."""
    proxy, normals = shape.proxy, spots.normals
    pieces, frames = grain_frames(proxy.sketch, duties_of(shape).parts[proxy.standing_for])
    pieces = pieces[spots.faces if proxy.nearest is None else proxy.nearest[spots.faces]]
    is_end = np.abs(dots(frames[pieces, 0], normals)) > 0.8
    across = unit(crosses(normals, frames[pieces, is_end.astype(int)]))
    places = Places(spots, np.stack([crosses(across, normals), across], axis=1))

    line = max(pixel, GRAIN_WIDTH * shape.meter) * (np.arange(WINDOW) - WINDOW // 2)
    seen = texels.at(image, places.around(image, offsets_of(line, line)), True).sum(axis=-1)
    down, right = np.gradient(seen, axis=(1, 2))
    # Squared as complex numbers, opposite slopes add up.
    slopes = ((down - 1j * right) ** 2).reshape(len(spots), -1)
    votes = slopes.sum(axis=1) / (np.abs(slopes).sum(axis=1) + TINY)
    table = np.column_stack([votes.real, votes.imag, np.ones(len(spots))])
    real, imaginary, count = sum_by(pieces, table, pieces.max() + 1)[pieces].T
    angles = np.arctan2(imaginary, real) / 2
    square = np.round(angles / (np.pi / 2)) * np.pi / 2
    angles = np.where(np.abs(angles - square) < 0.1, square, angles)
    angles *= np.hypot(real, imaginary) > CLEAR_GRAIN * (count + 1)
    cos, sin = np.cos(angles), np.sin(angles)
    return replace(
        places, axes=np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1) @ places.axes
    )


def _same_stuff(shape: Shape, spots: Spots) -> Mesh:
    """As triangles, the faces that have the spots' material, and are hard or soft as they are."""
    mesh, stuffs = shape.mesh, STUFFS[duties_of(shape).kinds]
    alike = mesh.face_materials == mesh.face_materials[spots.faces[0]]
    return mesh.select(alike & np.isin(stuffs, stuffs[spots.faces])).triangulated()


def _strays(mesh: Mesh, places: Places, image: Map, halves: Floats) -> Floats:
    """(n, across, along) how far the image strays from lying flat, in rectangles of all `halves`.

    It is infinite past an edge or a crease, or under another part, where shadows are baked.
    """
    line, spots = np.concatenate([-halves[::-1], [0], halves]), places.spots
    offsets = offsets_of(line, line)
    count, flat = len(spots), offsets.reshape(-1, 2)
    heights = np.tile(np.abs(flat) @ (0.1, 0.5) + 1e-3, count)
    normals = np.repeat(spots.normals, len(flat), axis=0)
    starts = (spots.blend(spots.mesh.points)[:, None] + flat @ places.axes).reshape(-1, 3)
    starts += heights[:, None] * normals
    depths, faces = Caster(mesh).cast(starts, -normals)
    met = np.flatnonzero(depths < 2 * heights)
    met = met[dots(rows(mesh.face_normals, faces[met]), rows(normals, met)) > FLAT]

    hit, which = np.unique(faces[met], return_inverse=True)
    uvs, firsts = uvs_of(mesh, image), mesh.face_starts[faces[met]]
    moves = rows(starts, met) - depths[met, None] * rows(normals, met) - rows(mesh.points, firsts)
    found = rows(uvs, firsts) + dots(rows(gradients(mesh, uvs, hit), which), moves[:, None])
    densities = np.sqrt(np.abs(np.linalg.det(places.steps(image)))) + TINY
    strays = np.full(len(starts), np.inf)
    strays[met] = norms(found - rows(places.around(image, offsets).reshape(-1, 2), met))
    strays = strays.reshape(count, len(line), len(line)) / densities[:, None, None]
    for axis in (1, 2):
        outward = (strays.take(SIZES + sign * np.arange(SIZES + 1), axis) for sign in (1, -1))
        strays = np.maximum.accumulate(np.maximum(*outward), axis)
    return strays[:, 1:, 1:]
