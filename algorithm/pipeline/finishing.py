"""An assembly in full detail, as the settings ask, and fit for a game engine."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..assembly.assembly import Assembly
from ..assembly.finishing.finish import Finished, Options, finish
from ..assembly.finishing.locks import Locks
from ..assembly.game import budget
from ..assembly.game.buried import buried_faces
from ..assembly.game.lightmaps import cleared, is_crowded, is_read, lightmaps_of, with_spare
from ..assembly.game.trimming import locked_faces, without
from ..geometry.material import Material
from ..parts.shape import Shape
from .results import Settings


def finished(
    assembly: Assembly, lenders: Sequence[Shape], giver: Shape, settings: Settings, locks: Locks
) -> Finished:
    """Its pieces come from the `lenders`, and its finishes from the `giver`."""
    off = settings.materials == "unify" and not settings.refinishes
    materials, given = "own" if off else settings.materials, dict(settings.finishes)
    options = Options(materials, given, settings.keep_dimensions, locks, tuple(lenders))
    made = finish(assembly, giver, options)
    if assembly.changes:
        made = _lean(made, assembly, settings, locks)
    return _with_lightmaps(made, assembly, locks, tuple(given.values()))


def fewest_triangles(assembly: Assembly, _lenders: Sequence[Shape]) -> float:
    """About the lowest Max Triangles that it can meet."""
    return budget.fewest_triangles(assembly)


def _lean(made: Finished, assembly: Assembly, settings: Settings, locks: Locks) -> Finished:
    locked, limit = locked_faces(made, assembly.target, locks), settings.max_triangles
    if not settings.keep_buried:
        buried = buried_faces(made, assembly, locked)
        made, locked = without(made, buried), locked[~buried]
    if limit is None or made.mesh.triangle_count <= limit:
        return made
    return budget.within_budget(made, limit, assembly.target, locked)


def _with_lightmaps(
    made: Finished, assembly: Assembly, locks: Locks, given: tuple[Material, ...]
) -> Finished:
    """Of objects with a lightmap each, only those that have changed are laid out anew.

    Where textures crowd all of the target's, the last lives on in a further map.
    """
    source = assembly.target.source
    if not (assembly.changes or made.refinished.any()) or not lightmaps_of(source):
        return made
    mesh, own, refinished = made.mesh, made.parts == 0, made.refinished
    locked = locked_faces(made, assembly.target, locks)
    tags = np.zeros(source.face_count, int) if source.face_tags is None else source.face_tags
    tags = tags[made.origins.faces]
    crowded = 0
    for each in lightmaps_of(source):
        before = made.origins.blend(source.uvs[each.name])
        new = ~own | mesh.any_corner(np.abs(mesh.uvs[each.name] - before) @ (1, 1) > 1e-4)
        among, read = np.isin(tags, tags[new]) | each.shared, is_read(mesh, each.name, given)
        laid, moved = cleared(mesh, each.name, among, new, read | locked)
        crowded += bool(read.any()) and is_crowded(laid, each.name, among, new)
        if crowded == len(lightmaps_of(source)):
            uvs = np.where(own[mesh.corner_faces, None], before, mesh.uvs[each.name])
            among = np.isin(tags, tags[~own]) | each.shared
            laid, moved = cleared(*with_spare(mesh, uvs, source.uvs), among, ~own, locked)
        mesh, refinished = laid, refinished | (moved & own)
    return replace(made, mesh=mesh, refinished=refinished)
