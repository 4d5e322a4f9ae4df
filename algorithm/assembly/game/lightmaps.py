"""A UV map in which every face of the target had a place of its own gives every new face one."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, marked, runs
from ...geometry.material import Material
from ...geometry.mesh import Mesh
from .charts import laid_out
from .overlap import collapsed, overlapping, spans, uv_areas

STRAY = 0.01
"""The share of a map's surface that may overlap, or lack area, by an artist's oversight."""
CELLS = 256
LEAST_ROOM = 0.6
"""New faces go beside the old ones, which then stay put, if there is this much of their due."""
STARVED = 0.3
"""With less of their due than this, their light would be plainly coarser."""
SPARE = "Lightmap"
"""The map that takes over a layout, when textures crowd the one that had it."""


@dataclass(frozen=True)
class Lightmap:
    """A map that is free of overlap within each object, and if it is `shared`, among them too."""

    name: str
    shared: bool


@lru_cache(maxsize=4)
def lightmaps_of(mesh: Mesh) -> tuple[Lightmap, ...]:
    """The objects are told by the mesh's `face_tags`."""
    tags = np.zeros(mesh.face_count, dtype=int) if mesh.face_tags is None else mesh.face_tags
    found = []
    for name, uvs in mesh.uvs.items():
        if np.abs(uvs - 0.5).max() > 0.5 + STRAY:  # It tiles, or has UDIM tiles.
            continue
        if _is_clear(mesh, uvs):
            found.append(Lightmap(name, shared=True))
        elif np.ptp(tags) and _is_clear(mesh, uvs + np.outer(2 * tags[mesh.corner_faces], (1, 0))):
            found.append(Lightmap(name, shared=False))
    return tuple(found)


def is_read(mesh: Mesh, name: str, others: tuple[Material, ...] = ()) -> Bools:
    """(F,) the faces whose material shows an image through this map. The `others` may show
    anything through the main one."""
    is_main = name == next(iter(mesh.uvs))

    def reads(material: Material) -> bool:
        named = {each.uv_map for each in material.maps.values()}
        unnamed = named - set(mesh.uvs) or material.texture is not None or material in others
        return name in named or (is_main and bool(unnamed))

    return np.array([reads(each) for each in mesh.materials])[mesh.face_materials]


def is_crowded(mesh: Mesh, name: str, among: Bools, new: Bools) -> bool:
    """Whether the faces `among` (F,) overlap in that map, or the `new` (F,) have too few texels."""
    areas = uv_areas(mesh, mesh.uvs[name])
    starved = areas @ new < STARVED * _due(mesh, areas, new, among & ~new)
    return bool(starved) or not _is_clear(mesh, mesh.uvs[name], among)


def with_spare(mesh: Mesh, uvs: Floats, own: Collection[str]) -> tuple[Mesh, str]:
    """With a further map of these `uvs` (C, 2), and its name.

    Engines take the second map for the lightmap, so it comes as early as it can: right after the
    target's `own` maps, and those that an image reads.
    """
    name, maps = SPARE, list(mesh.uvs.items())
    while name in mesh.uvs:
        name += "+"
    fixed = {*own, *(each.uv_map for it in mesh.materials for each in it.maps.values())}
    maps.insert(1 + max(at for at, each in enumerate(mesh.uvs) if each in fixed), (name, uvs))
    return replace(mesh, uvs=dict(maps)), name


def cleared(mesh: Mesh, name: str, among: Bools, new: Bools, pinned: Bools) -> tuple[Mesh, Bools]:
    """With a place for each face `among` (F,) in that map, and (F,) those that have moved.

    The UVs of `new` faces mean nothing. Those that are `pinned` stay, and if they cover each
    other, all do.
    """
    uvs, pinned = mesh.uvs[name], pinned & among
    areas = uv_areas(mesh, uvs)
    if pinned.any() and not _is_clear(mesh, uvs, pinned):
        return mesh, np.zeros(mesh.face_count, dtype=bool)
    needy = among & ~pinned & (new | collapsed(mesh, uvs))
    needy |= overlapping(mesh, uvs, among & ~needy) & ~pinned
    if not needy.any():
        return mesh, needy
    moved, (corner, side) = needy, _room(mesh, uvs, among & ~needy)
    if side**2 / 2 < LEAST_ROOM * _due(mesh, areas, needy, among & ~needy):
        moved, (corner, side) = among & ~pinned, _room(mesh, uvs, pinned)
    corners, uvs = moved[mesh.corner_faces], uvs.copy()
    some = mesh if moved.all() else mesh.bare().select(moved)
    uvs[corners] = corner + side * laid_out(some, uvs[corners], ~needy[moved])
    return replace(mesh, uvs={**mesh.uvs, name: uvs}), moved


def _due(mesh: Mesh, areas: Floats, new: Bools, old: Bools) -> float:
    """The area that the `new` faces (F,) would have at the scale of the `old` ones' `areas`."""
    return float(mesh.face_areas @ new * (areas @ old) / (mesh.face_areas @ old + TINY))


def _is_clear(mesh: Mesh, uvs: Floats, among: Bools | None = None) -> bool:
    among = np.ones(mesh.face_count, dtype=bool) if among is None else among
    allowed, flawed = STRAY * mesh.face_areas @ among, collapsed(mesh, uvs)
    if mesh.face_areas @ (flawed & among) > allowed:
        return False
    return bool(mesh.face_areas @ (flawed & among | overlapping(mesh, uvs, among)) <= allowed)


def _room(mesh: Mesh, uvs: Floats, taken: Bools) -> tuple[Floats, float]:
    """The corner (2,) and the side of the largest square that the `taken` faces leave free."""
    if not taken.any():
        return np.zeros(2), 1.0
    _, lines, starts, stops = spans(mesh, uvs, taken, CELLS)
    spots = _cells(uvs[taken[mesh.corner_faces]])
    first, last = _cells(starts), _cells(stops)
    filled = runs(lines.clip(0, CELLS - 1) * CELLS + first, last - first + 1)
    grid = marked(np.append(filled, spots @ (1, CELLS)), CELLS**2).reshape(CELLS, CELLS)
    sums = np.pad(grid.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))
    side, best = 0, (0, 0)
    for step in 2 ** np.arange(int(np.log2(CELLS)))[::-1]:
        n = side + step
        free = sums[n:, n:] - sums[:-n, n:] - sums[n:, :-n] + sums[:-n, :-n] == 0
        if free.any():
            side, best = n, divmod(int(free.argmax()), len(free))
    if side <= 2:  # Beside the square, they at least lie on nothing.
        return np.array([1.0, 0.0]), 1 / CELLS
    return (np.array(best[::-1]) + 1) / CELLS, (side - 2) / CELLS


def _cells(values: Floats) -> Ints:
    return (values * CELLS).astype(int).clip(0, CELLS - 1)
