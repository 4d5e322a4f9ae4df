"""Borrowed parts that can be objects with one mesh between them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from ...algorithm.assembly.game.linking import size_of
from ...algorithm.geometry.arrays import Floats, unit
from ...algorithm.geometry.mesh import join
from ...algorithm.geometry.origins import Loan, Origins
from ..convert.layers import KEY
from ..convert.surfaces import Surface, matches
from ..jobs.job import BUSY, Steps
from .carrying import BLENDED, Carrier, TargetLayers
from .filling import FLAT
from .splitting import Patch, Split

SAME_PLACE = 5e-4
"""Of the model's size. Keep Dimensions may move twins apart by so much."""
REACH = 0.01
"""Of a part's size: a face with another so near is that one, simplified in another way."""
NOISE = 0.05
"""Of a layer's range, and of a part's corners: twins take their values from the nearest of some
scattered spots."""


@dataclass(frozen=True, eq=False)
class Twins:
    """`patch` is the first of the `parts`, in the model's coordinates, with any face that a joint
    buries there but not in another. `matrices` (4, 4) lead from it to each."""

    patch: Patch
    parts: list[int]
    matrices: list[Floats]


def loan_of(split: Split, part: int) -> Loan:
    """As if it had no twin."""
    loans = split.alternative.loans
    loan = loans[part - 1] if 0 < part <= len(loans) else Loan(-1)
    if loan.twin is None or loan.matrix is None:
        return loan
    first = loans[loan.twin]
    assert first.surface and first.starts is not None
    surface = replace(first.surface, colors={"": first.starts}).transformed(loan.matrix)
    return Loan(
        loan.lender, loan.pivot, surface=replace(surface, colors={}), starts=surface.colors[""]
    )


def pairing(split: Split, target: TargetLayers, parts: Collection[int]) -> Steps[list[Twins]]:
    """Each of the `parts` is in one of them. The lightest leads, to keep within Max Triangles."""
    found: list[Twins] = []
    triangles = split.whole.mesh.face_sizes - 2
    for part in sorted(parts, key=lambda each: triangles[split.parts == each].sum()):
        for place, each in enumerate(found):
            matrix = _between(split, each.parts[0], part)
            if matrix is None:
                continue
            image = yield from split.whole.cutting(split.parts == part, np.linalg.inv(matrix))
            if _carry_alike(split, target, each, image, part, matrix):
                yield BUSY
                patch = _united(each.patch, image, SAME_PLACE * split.size)
                found[place] = Twins(patch, [*each.parts, part], [*each.matrices, matrix])
                break
        else:
            patch = yield from split.whole.cutting(split.parts == part, np.eye(4))
            found.append(Twins(patch, [part], [np.eye(4)]))
    return found


def in_host(split: Split, first: int, part: int, matrix: Floats) -> Floats:
    """(4, 4) the `matrix` from one part to another, from and to their hosts' coordinates."""
    return split.to_own(split.hosts[part]) @ matrix @ split.to_model(split.hosts[first])


def _between(split: Split, first: int, part: int) -> Floats | None:
    """(4, 4) if they are twins, and an object can be placed so: it cannot be sheared."""
    loans = split.alternative.loans
    if not 0 < first <= len(loans) >= part:
        return None
    (one, there), (other, here) = (_source(loans[n], n) for n in (first - 1, part - 1))
    if one != other:
        return None
    matrix = here @ np.linalg.inv(there)
    axes = unit(in_host(split, first, part, matrix)[:3, :3].T)
    return matrix if np.allclose(axes @ axes.T, np.eye(3), atol=1e-3) else None


def _source(loan: Loan, number: int) -> tuple[int | None, Floats]:
    """The first loan of its shape, and the matrix that leads from that."""
    return (number, np.eye(4)) if loan.matrix is None else (loan.twin, loan.matrix)


def _carry_alike(
    split: Split, target: TargetLayers, twins: Twins, image: Patch, part: int, matrix: Floats
) -> bool:
    """Whether they get the same weights, keys and attributes: two drawers' knobs have two bones."""
    hosts = split.hosts[twins.parts[0]], split.hosts[part]
    one, other = Carrier(target, twins.patch, hosts[0]), Carrier(target, image, hosts[1])
    layers, others = (
        {e for e in each.layers if e.domain != "EDGE" and e != FLAT and not each.is_of_look(e)}
        for each in (one, other)
    )
    if layers != others or (hosts[0] != hosts[1] and any(each.kind == KEY for each in layers)):
        return False
    turn = in_host(split, twins.parts[0], part, matrix)[:3, :3]
    for layer in layers:
        ours, theirs = one.values(layer).astype(float), other.values(layer).astype(float)
        places = [each.mesh.vertices for each in (other, one)]
        if layer.domain != "POINT":
            places = [each.mesh.face_centers for each in (other, one)]
        if layer.domain == "CORNER":
            ours, theirs = one.mesh.face_means(ours), other.mesh.face_means(theirs)
        same = matches(places[0], places[1], SAME_PLACE * split.size)
        ours = ours @ turn.T if layer.kind == KEY else ours
        gaps = np.abs(ours[same] - theirs)[same >= 0].max(axis=1, initial=0)
        allowed = NOISE * np.ptp(target.values(layer)) if layer.kind in BLENDED else 0
        if (gaps > allowed + 1e-6).sum() > NOISE * len(gaps):
            return False
    return True


def _united(patch: Patch, image: Patch, tolerance: float) -> Patch:
    """With those faces of the `image` that it lacks."""
    own, other = patch.mesh, image.mesh
    faces = np.flatnonzero(matches(other.face_centers, own.face_centers, tolerance) < 0)
    reach, normals = REACH * size_of(own), other.face_normals[faces]
    below = other.face_centers[faces] - reach * normals
    faces = faces[~Surface(own).shows_its_back(below, normals, 2 * reach)]
    if not len(faces):
        return patch
    picked = np.flatnonzero(np.isin(other.corner_faces, faces))
    extra = image.remade(other.select(faces), picked)
    mesh, count = join([own, extra.mesh]), len(own.vertices)
    same = matches(extra.mesh.vertices, own.vertices, tolerance / 50)
    numbers = np.append(np.arange(count), np.where(same >= 0, same, count + np.arange(len(same))))
    mesh = replace(mesh, corners=numbers[mesh.corners]).select(np.arange(mesh.face_count))
    both = ([*vars(each.origins).values(), each.refinished] for each in (patch, extra))
    *origins, refinished = map(np.concatenate, zip(*both, strict=True))
    return Patch(mesh, Origins(*origins), refinished)
