"""The flaws and habits of real models, given to generated ones whose `face_tags` are labels."""

from dataclasses import replace

import manifold3d
import numpy as np
from numpy.random import Generator
from scipy.spatial import cKDTree

from ...algorithm.geometry.arrays import Bools, Ints, dots, unit
from ...algorithm.geometry.material import Material
from ...algorithm.geometry.mesh import UNTAGGED, Mesh, join
from ...algorithm.geometry.rays import Caster
from ...algorithm.geometry.sampling import Samples, sample
from ...algorithm.parts.roles import ROLES, SUPPORTS, among, label, unpack
from ..building import SQUARE, of_triangles, oval, stack
from .labels import Labelled, label_points

FRAME = (*SUPPORTS, "post", "rail", "stretcher", "infill", "crest")
ALIKE = (
    FRAME,
    ("top", "shelf", "seat", "panel", "front"),
    ("stem", "mount"),
    ("wall", "spout", "lid"),
)
"""Roles that are often of one material."""


def roughened(parts: list[Mesh], kind: str, random: Generator) -> Labelled:
    fused, plain = random.random(2) < (0.52, 0.4)
    if not fused and random.random() < 0.3:
        parts = [_shrunk(part, random) for part in parts]
    whole = join(parts)
    whole = replace(whole, vertices=whole.vertices - (0, 0, whole.bounds[0, 2]))
    mesh = truth = _fused(whole) if fused else whole
    size = float(np.linalg.norm(np.ptp(truth.bounds, axis=0)))
    # Where parts share a flat face and a material, a modeller leaves no edge between them.
    if plain and random.random() < 0.75:
        mesh = _simplified(truth, size * random.choice([1e-5, 1e-5, 5e-4, 1.5e-3]))
    elif not plain:
        mesh = _painted(mesh, random)
    mesh = _flawed(mesh, fused, random)
    if random.random() < 0.04 and kind not in ("ceiling", "wall"):
        shadow = _shadow(mesh, random)
        mesh, truth = join([mesh, shadow]), join([truth, shadow])
    points = label_points(mesh)
    labels = _tags(mesh)[points.faces]
    if (lost := labels < 0).any():
        labels[lost] = _tags_under(points[lost], truth, size)
    return Labelled(mesh.bare(), kind, points, labels)


def _tags(mesh: Mesh) -> Ints:
    assert mesh.face_tags is not None
    return mesh.face_tags


def _shrunk(part: Mesh, random: Generator) -> Mesh:
    """By a hair, so that it no longer touches its neighbours."""
    size = np.ptp(part.bounds, axis=0)
    loss = np.minimum(random.uniform(0, 0.004) / size.clip(1e-6), 0.02)
    return replace(part, vertices=part.vertices - loss * (part.vertices - part.bounds.mean(axis=0)))


def _solid(mesh: Mesh) -> manifold3d.Manifold:
    origins = np.arange(mesh.face_count, dtype=np.uint64)
    vertices, triangles = (
        np.array(mesh.vertices.round(7), order="C"),
        mesh.triangles.astype(np.uint64, order="C"),
    )
    return manifold3d.Manifold(manifold3d.Mesh64(vertices, triangles, face_id=origins))


def _mesh(solid: manifold3d.Mesh64, tags: Ints) -> Mesh:
    return of_triangles(np.array(solid.vert_properties), np.array(solid.tri_verts, int), tags)


def _fused(mesh: Mesh) -> Mesh:
    pieces = _solid(mesh).decompose()
    union = manifold3d.Manifold.batch_boolean(pieces, manifold3d.OpType.Add).to_mesh64()
    return _mesh(union, _tags(mesh)[np.array(union.face_id, int)])


def _simplified(mesh: Mesh, tolerance: float) -> Mesh:
    """With fewer faces, which may span parts and so are `UNTAGGED`."""
    solid = _solid(mesh).as_original().simplify(tolerance).to_mesh64()
    light = _mesh(solid, np.full(len(solid.tri_verts), UNTAGGED))
    # Thin sheets waste away.
    return light if light.face_areas.sum() > 0.97 * mesh.face_areas.sum() else mesh


def _tags_under(points: Samples, truth: Mesh, size: float) -> Ints:
    reach = 3e-3 * size
    caster, faces = Caster(truth), np.full(len(points), -1)
    for lift in (0.02 * reach, reach):
        left = np.flatnonzero(faces < 0)
        normals = points.normals[left]
        depths, hit = caster.cast(points.points[left] + lift * normals, -normals)
        found = (hit >= 0) & (depths < 2 * lift) & (dots(truth.face_normals[hit], normals) > 0.3)
        faces[left[found]] = hit[found]
        if found.all():
            return _tags(truth)[faces]
    near = sample(truth, 4096)
    faces[faces < 0] = near.faces[cKDTree(near.points).query(points.points[faces < 0])[1]]
    return _tags(truth)[faces]


def _painted(mesh: Mesh, random: Generator) -> Mesh:
    """A material for each kind of part, though some kinds share one."""
    roles, _, soft = unpack(_tags(mesh))
    groups = np.arange(len(ROLES))
    for names in (*ALIKE, FRAME + ALIKE[1]):
        if random.random() < 0.6:
            groups[np.isin(ROLES, names)] = ROLES.index(names[0])
    slots = groups[roles]
    slots[(soft > 0) & among(roles, "seat")] = ROLES.index(
        "cushion" if random.random() < 0.8 else "mattress"
    )
    used, slots = np.unique(slots, return_inverse=True)
    materials = []
    for role in (ROLES[each] for each in used):
        red, green, blue = random.uniform(0.15, 1) * random.uniform(0.3, 1, 3) ** 2
        alpha = 0.3 if role == "pane" and random.random() < 0.5 else 1.0
        metal = random.random() < (0.4 if role in ("handle", "stem", "mount", "blade") else 0.05)
        materials.append(Material(color=(red, green, blue, alpha), metallic=float(metal)))
    return replace(mesh, materials=tuple(materials), face_materials=slots)


def _buried(mesh: Mesh) -> Bools:
    """(F,) the faces that lie in or against another solid at their middle and every corner."""
    corners = 0.9 * mesh.points.reshape(-1, 3, 3) + 0.1 * mesh.face_centers[:, None]
    spots = np.concatenate([corners, mesh.face_centers[:, None]], axis=1).reshape(-1, 3)
    normals = unit(mesh.face_normals.repeat(4, axis=0) + 1e-6)
    _, hit = Caster(mesh).cast(spots + 2e-4 * normals, normals)
    return ((hit >= 0) & (dots(mesh.face_normals[hit], normals) > 0)).reshape(-1, 4).all(axis=1)


def _flawed(mesh: Mesh, fused: bool, random: Generator) -> Mesh:
    kept = mesh.face_areas > 1e-14
    if random.random() < 0.15:
        height = mesh.bounds[1, 2] * random.choice([0.01, 0.3, 1])
        kept &= (mesh.face_normals[:, 2] > -0.95) | (mesh.face_centers[:, 2] > height)
    if not fused and random.random() < 0.25:
        kept &= ~_buried(mesh)
    mesh = mesh.select(kept)
    if random.random() < 0.08:
        doubled = _tags(mesh) == random.choice(_tags(mesh))
        copy = mesh.select(doubled | (random.random() < 0.4))
        mesh = join([mesh, copy.rewound(np.full(copy.face_count, random.random() < 0.6))])
    return mesh


def _shadow(mesh: Mesh, random: Generator) -> Mesh:
    low, high = mesh.bounds[:, :2]
    outline = SQUARE if random.random() < 0.8 else oval(2, 16)
    corners = (low + high) / 2 + outline * (high - low) / 2 * random.uniform(1, 2)
    fan = stack(0, np.arange(1, len(outline) - 1), np.arange(2, len(outline))).astype(int)
    z = random.choice([-1e-3, 0, 1e-3])
    sheet = of_triangles(stack(*corners.T, z), fan, np.full(len(fan), label("shadow")))
    grey, alpha = random.uniform(0, 0.3), random.choice([1, random.uniform(0.1, 0.7)])
    own = Material(color=(grey, grey, grey, alpha))
    return replace(sheet, materials=(own if random.random() < 0.8 else mesh.materials[0],))
