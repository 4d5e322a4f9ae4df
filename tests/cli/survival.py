"""What an artist would check with a tape and a plumb line, on GLB files in meters.

It shares no code with the product: trimesh reads the files and casts the rays. Y is up.
"""

import numpy as np
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

UP, PLAN = np.array([0.0, 1, 0]), [0, 2]
LINES = 24
"""Plumb lines each way."""
HAND = 0.12
"""The room that a hand needs over a shelf."""
GAP = 0.012
"""Of a model's diagonal: what is nearer than this touches."""


def losses(target, result, has_levels=True):
    """In words, all that the model at the path `result` should have kept of `target`."""
    scenes = [trimesh.load_scene(path, process=False) for path in (target, result)]
    before, after = map(bare, scenes)
    found = [*place_losses(before, after), *paint_losses(scenes[1])]
    if clusters(after) > clusters(before):
        found.append("a part floats")
    return found + (list(level_losses(before, after)) if has_levels else [])


def bare(scene):
    parts = (trimesh.Trimesh(each.vertices, each.faces, process=False) for each in scene.dump())
    return trimesh.util.concatenate(list(parts))


def place_losses(before, after):
    moves = after.bounds - before.bounds
    if abs(moves[0, 1]) > 0.003:
        yield f"it stands {moves[0, 1]:.3f} m off the floor"
    if np.abs(moves[:, PLAN]).max() > max(0.15 * before.extents[PLAN].max(), 0.1):
        yield f"its footprint moved by {np.abs(moves[:, PLAN]).max():.2f} m"
    if stands(before) and not stands(after):
        yield "it would tip over"


def stands(model):
    """Whether the middle of its surface is over the box round what touches the floor."""
    feet = model.vertices[model.vertices[:, 1] < model.bounds[0, 1] + GAP * model.scale]
    over = (feet.min(axis=0) < model.centroid) & (model.centroid < feet.max(axis=0))
    return over[PLAN].all()


def paint_losses(scene):
    for part in scene.geometry.values():
        material = getattr(part.visual, "material", None)
        if material is None:
            yield "a part has no material"
        elif material.baseColorTexture and not has_uvs(part):
            yield f"{material.name} has a texture, but no UVs"


def has_uvs(part):
    """One point will do, as on a palette, but not the corner that stands for none."""
    uv = part.visual.uv
    return uv is not None and np.isfinite(uv).all() and (np.ptp(uv, axis=0) + uv[0] % 1).any()


def level_losses(before, after):
    """Of each seat, mattress, top and shelf: most of it must be as it was."""
    for places in levels(before):
        name, over = f"the level at {places[0, 1]:.2f} m", places + HAND * UP
        drops = hits(after, over, -UP)[0]
        if np.mean(np.abs(drops - HAND) < 0.04) < 2 / 3:
            yield f"{name} has not kept its height"
        head_room = [hits(each, over, UP)[0].clip(max=0.5) for each in (before, after)]
        if np.mean(head_room[1] > 0.75 * head_room[0] - 0.02) < 2 / 3:
            yield f"{name} has lost the room above it"
        if np.mean(is_reachable(after, over)) < 2 / 3 * np.mean(is_reachable(before, over)):
            yield f"{name} is shut in"


def levels(model):
    """The `resting_places` (n, 3) at each height that a third of the plumb lines meet."""
    places = resting_places(model)
    while len(places):
        alike = np.abs(places[:, 1, None] - places[:, 1]) < 0.03
        own = alike[alike.sum(axis=1).argmax()]
        if own.sum() < LINES**2 / 3:  # Fewer may be the top of a back or an arm.
            return
        yield places[own]
        places = places[~own]


def resting_places(model):
    """(n, 3) level, well off the floor, and with room for a hand to come in from a side."""
    # Clear of the rim, where posts and ornaments may come, and of the joint in the middle.
    shares = np.linspace(0.15, 0.86, LINES)
    grid = np.stack(np.meshgrid(shares, [0], shares), axis=-1).reshape(-1, 3)
    lines = model.bounds[0] + grid * model.extents
    # Each line is let down in steps, so that it finds the shelves under a top.
    heights = np.arange(model.extents[1] + 1.01 * HAND, 2.5 * HAND, -HAND / 2)
    origins = (lines + heights[:, None, None] * UP).reshape(-1, 3)
    drops, squareness = hits(model, origins, -UP)
    level = (squareness > 0.9) & (drops >= HAND) & (drops < 1.5 * HAND)
    places = origins[level] - drops[level, None] * UP
    return places[is_reachable(model, places + HAND / 2 * UP)]


def is_reachable(model, points):
    """(n,) whether there is a straight way in from any side."""
    sides = np.vstack([np.eye(3)[PLAN], -np.eye(3)[PLAN]])
    return np.any([np.isinf(hits(model, points, side)[0]) for side in sides], axis=0)


def hits(model, origins, direction):
    """(n,) the distance to the model, or infinity; and (n,) how squarely it is met."""
    distances, squareness = np.full(len(origins), np.inf), np.zeros(len(origins))
    if len(origins):
        rays = np.tile(direction, (len(origins), 1))
        points, met, faces = model.ray.intersects_location(origins, rays, multiple_hits=False)
        distances[met] = (points.reshape(-1, 3) - origins[met]) @ direction
        squareness[met] = np.abs(model.face_normals[faces] @ direction)
    return distances, squareness


def clusters(model):
    """How many groups its faces fall into, if those that touch are one."""
    gap = GAP * model.scale
    samples, faces = trimesh.sample.sample_surface(model, int(4 * model.area / gap**2), seed=0)
    points = np.vstack([model.vertices, samples])
    # Those in one small cell are one node, so that fine carving does not make millions of pairs.
    cells = np.floor(points / (gap / 3)) @ (1, 1e3, 1e6)
    _, firsts, nodes = np.unique(cells, return_index=True, return_inverse=True)
    on_faces = np.column_stack([nodes[len(model.vertices) :], nodes[model.faces[faces, 0]]])
    near = cKDTree(points[firsts]).query_pairs(gap, output_type="ndarray")
    links = np.vstack([nodes[model.edges], on_faces, near])
    graph = coo_array((np.ones(len(links), dtype=bool), links.T), shape=(len(firsts),) * 2)
    return len(np.unique(connected_components(graph, directed=False)[1][nodes[model.faces]]))
