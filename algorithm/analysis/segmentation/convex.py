"""Weakly convex pieces of fused parts, by lines of sight (section 4, after Asafi et al. 2013)."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from ...geometry.arrays import Bools, Floats, Ints, unit
from ...geometry.cutting import Region
from ...geometry.sampling import thin
from ...geometry.topology import components, twins
from ..surface import Surface

THRESHOLDS = (0.7, 0.5, 0.3)
MOST_PATCHES = 48
LOOKOUTS = 4
SMOOTH = np.cos(np.radians(25))


def convex_pieces(surface: Surface) -> list[Region]:
    """The pieces at each of the convexity thresholds, the coarsest first."""
    patches, adjacent = _patches(surface)
    count = len(adjacent)
    areas = np.bincount(patches + 1, surface.mesh.face_areas, count + 1)[1:]
    pairs = np.outer(areas, areas)
    sight = _mutual_sight(surface, patches, count) * pairs
    owners = np.arange(count)
    found: list[Region] = []
    for threshold in THRESHOLDS:
        while count and (scores := adjacent * sight / pairs).max() >= threshold:
            kept, gone = np.unravel_index(scores.argmax(), scores.shape)
            for table in (sight, pairs, adjacent):
                table[kept] += table[gone]
                table[:, kept] += table[:, gone]
            adjacent[gone] = adjacent[:, gone] = adjacent[kept, kept] = False
            owners[owners == gone] = kept
        labels = np.append(owners, -1)[patches]
        merged = np.flatnonzero(np.bincount(owners) > 1)
        found = [Region.of_faces(labels == piece) for piece in merged] + found
    return found


def _patches(surface: Surface) -> tuple[Ints, Bools]:
    """Each face's smooth patch (F,), -1 for none, and which patches adjoin (P, P).

    Only the largest patches of large parts stand; each takes in the small ones round it.
    """
    mesh = surface.mesh
    first, second = (mesh.corner_faces[corners] for corners in twins(mesh))
    smooth = (mesh.face_normals[first] * mesh.face_normals[second]).sum(axis=1) > SMOOTH
    labels = components(mesh.face_count, first[smooth], second[smooth])
    large = np.bincount(surface.parts, mesh.face_areas) > 0.12 * mesh.face_areas.sum()
    sampled = surface.samples.faces[large[surface.parts[surface.samples.faces]]]
    counts = np.bincount(labels[sampled], minlength=labels.max() + 1)
    standing = np.argsort(-counts, kind="stable")[: min(MOST_PATCHES, (counts >= LOOKOUTS).sum())]
    numbers = np.full(len(counts) + 1, -1)
    numbers[standing] = np.arange(len(standing))
    adjacent = np.zeros((len(standing), len(standing)), dtype=bool)
    if not len(standing):
        return numbers[labels], adjacent

    steps = np.linalg.norm(mesh.face_centers[first] - mesh.face_centers[second], axis=1) + 1e-9
    graph = sparse.csr_matrix((steps, (first, second)), (mesh.face_count, mesh.face_count))
    seeds = np.flatnonzero(numbers[labels] >= 0)
    sources = csgraph.dijkstra(graph, False, seeds, return_predecessors=True, min_only=True)[2]
    patches = np.where(sources >= 0, numbers[labels[np.maximum(sources, 0)]], -1)
    border = patches[first] != patches[second]
    adjacent[patches[first[border]], patches[second[border]]] = True
    return patches, adjacent | adjacent.T


def _mutual_sight(surface: Surface, patches: Ints, count: int) -> Floats:
    """(P, P) the share of lines between two patches that run inside the model."""
    if not count:
        return np.zeros((0, 0))
    owned = [np.flatnonzero(patches[surface.samples.faces] == patch) for patch in range(count)]
    lookouts = surface.samples[np.concatenate([own[thin(len(own), LOOKOUTS)] for own in owned])]
    points = lookouts.points - 5e-4 * lookouts.normals
    start, end = np.triu_indices(len(points), 1)
    lines = points[end] - points[start]
    distances, _ = surface.caster.cast(points[start], unit(lines))
    clear = np.zeros((len(points), len(points)))
    clear[start, end] = clear[end, start] = distances >= np.linalg.norm(lines, axis=1)
    return clear.reshape(count, LOOKOUTS, count, LOOKOUTS).mean(axis=(1, 3))
