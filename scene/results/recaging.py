"""A block-out keeps its cage and its live modifiers, if they can make what the result has."""

from dataclasses import dataclass, replace

import bpy

# isort: split
import bmesh  # As a Python module, `bpy` must come first.
import numpy as np
from bpy.types import Object

from ...algorithm.geometry.arrays import Bools, Floats, Ints, marked, rows
from ..convert.cages import followed, is_spread, traced
from ..convert.meshes import copy_texture_space, positions
from ..convert.surfaces import Surface
from ..convert.transforms import moved
from ..jobs.job import BUSY, Steps
from .block_outs import Remodelling, remodellings
from .fidelity import Fidelity, spokesmen
from .repainting import Paint, painting
from .splitting import Patch, Split
from .stock import Stock


@dataclass(frozen=True, eq=False)
class Remains:
    """What is left of an object, in its coordinates: the `patch`, whose corners were at `starts`
    (C, 3). Its faces (F,) come from the fine `sources` and the cage's `owners`; a cap has -1."""

    patch: Patch
    starts: Floats
    sources: Ints
    owners: Ints


def recaging(stock: Stock, split: Split, tag: int, fidelity: Fidelity) -> Steps[int | None]:
    """The `session_uid` of a copy of the object's data that makes what is left of it, or None."""
    block_out, scratch, to_model = stock.block_outs[tag], stock.scratch, split.to_model(tag)
    remains = yield from _tracing(stock, split, tag)
    mesh = remains.patch.mesh
    yield BUSY
    vertices, corners = pairs = block_out.around(mesh, remains.owners)
    wanted, motion = Surface(moved(mesh.bare(), to_model)), (remains.starts, mesh.points)
    left = marked(remains.sources[remains.owners >= 0], len(block_out.owners))
    yield BUSY
    for each in remodellings(block_out, left, block_out.nearest(pairs, remains.starts)):
        yield BUSY
        ends = followed(each.starts, vertices, *(rows(points, corners) for points in motion))
        uid = yield from _shaping(stock, split, tag, remains, each, ends)
        if uid is None:
            break
        caps = _remove_faces(scratch.mesh(uid), ~each.kept, each.capped)
        yield BUSY
        if found := traced(scratch.object(stock.proxies[tag]), scratch.mesh(uid)):
            made, more = moved(found[0], to_model), found[0].triangle_count - mesh.triangle_count
            cuts = made.select(np.isin(found[1], caps))
            if fidelity.has_room(more) and (yield from fidelity.comparing(made, wanted, cuts)):
                fidelity.add(more, more)
                return uid
    return None


def _tracing(stock: Stock, split: Split, tag: int) -> Steps[Remains]:
    model, to_own, owners = split.model.mesh, split.to_own(tag), stock.block_outs[tag].owners
    patch = yield from split.whole.cutting(split.tags == tag, to_own)
    yield BUSY
    starts = patch.origins.blend(model.points) @ to_own[:3, :3].T + to_own[:3, 3]
    sources = patch.origins.faces - int(np.argmax(model.face_tags == tag))
    sources = sources.clip(0, len(owners) - 1)
    return Remains(
        patch, starts, sources, np.where(is_spread(patch.mesh, starts), owners[sources], -1)
    )


def _shaping(
    stock: Stock, split: Split, tag: int, remains: Remains, plan: Remodelling, ends: Floats
) -> Steps[int | None]:
    """A copy of the cage with its vertices at their `ends` (V, 3), and with the finishes of the
    `remains`. None if it has too few faces for those."""
    block_out, scratch, proxy = stock.block_outs[tag], stock.scratch, stock.proxies[tag]
    cage, patch = block_out.cage, remains.patch
    moves = np.einsum("vij,vj->vi", block_out.pinned, ends - cage.vertices)
    shaped = replace(cage, vertices=cage.vertices + moves)
    yield BUSY
    nearest = spokesmen(shaped, patch.mesh, remains.owners)
    if nearest is None:
        return None
    uid = scratch.add(_moved_copy(scratch.object(proxy), moves))
    missing = np.flatnonzero((nearest < 0) & plan.kept)
    nearest[missing] = yield from Surface(patch.mesh).finding_nearest(shaped.face_centers[missing])
    is_cut = cage.any_corner((plan.starts != cage.vertices).any(axis=1)[cage.corners])
    paint = Paint(patch, nearest, split.model.mesh, is_cut)
    yield from painting(scratch, proxy, uid, shaped, paint, stock.materials)
    return uid


def _moved_copy(proxy: Object, moves: Floats) -> bpy.types.Mesh:
    """Its shape keys move along. A vertex that hardly moves keeps the artist's numbers."""
    data = proxy.data.copy()
    data.use_fake_user = False
    copy_texture_space(proxy.data, data)
    moves = moves * (np.abs(moves) > 1e-5 * np.ptp(positions(data.vertices), axis=0).max())
    keys = data.shape_keys.key_blocks if data.shape_keys else ()
    for points in (data.vertices, *(each.data for each in keys)):
        points.foreach_set("co", (positions(points) + moves).astype("f4").ravel())
    return data


def _remove_faces(data: bpy.types.Mesh, doomed: Bools, capped: bool) -> list[int]:
    """Returns the numbers of any caps. They are creased, since a cut is sharp."""
    mesh = bmesh.new()
    mesh.from_mesh(data)
    inner = [each for each in mesh.edges if not each.is_boundary]
    faces = [face for face, gone in zip(mesh.faces, doomed.tolist(), strict=True) if gone]
    bmesh.ops.delete(mesh, geom=faces, context="FACES")
    rim = [each for each in inner if capped and each.is_valid and each.is_boundary]
    faces = bmesh.ops.holes_fill(mesh, edges=rim)["faces"]
    mesh.faces.index_update()
    caps = [each.index for each in faces]
    mesh.to_mesh(data)
    mesh.free()
    for corner in (each for cap in caps for each in data.polygons[cap].loop_indices):
        edge = data.loops[corner].edge_index
        data.edge_creases_ensure().data[edge].value = 1
        data.edges[edge].use_edge_sharp = True
    return caps
