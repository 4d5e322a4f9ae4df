"""From flows through space to the moves of a mesh's vertices, which may be few and far apart."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ..geometry.arrays import Bools, Floats, Ints
from ..geometry.topology import twins
from .anatomy import Anatomy, Attribute
from .joints import Joints, by_part
from .members import THIN
from .survey import Pose, Survey, carrier

ROUNDS = 4
LEAST_SHOWN = 0.2
MOST_STIFF = 0.5
CREASE = 0.002
"""How far a flat face may fold along a diagonal."""


def settled(anatomy: Anatomy, attribute: Attribute, settling: "Settling") -> Floats:
    """(V, 3) an attribute's moves, with the joints closed."""
    survey, flow = anatomy.survey, partial(attribute.flow, anatomy)
    own, wanted = flow(survey.mesh.vertices), flow(survey.surface.samples.points)
    if attribute.name not in anatomy.if_stiff:
        return settling.joined(own, wanted)
    rest, leans = survey.rest, anatomy.if_stiff[attribute.name] == "leans"
    near, far = flow(rest.points), flow(rest.ends)
    moves = settling.bent(
        own, wanted, settling.misshapen(own, near - far) | settling.creased(own), leans
    )
    poses = rest, survey.posed(moves), Pose(rest.points + near, rest.ends + far, rest.normals)
    before, shown, meant = (attribute.score(anatomy, pose) for pose in poses)
    # A mesh that shows little of a bend would only shift its corners about.
    return moves * (leans or shown - before > LEAST_SHOWN * max(meant - before, 0))


@dataclass(frozen=True, eq=False)
class Settling:
    """A part that has too few edge loops to bend is *stiff*. Moves are (V, 3)."""

    survey: Survey
    joints: Joints

    def joined(self, moves: Floats, wanted: Floats) -> Floats:
        """`wanted` (n, 3) is the flow at the samples."""
        return moves + self.joints.closing(self._carrier @ moves - wanted)

    def bent(self, moves: Floats, wanted: Floats, stiff: Bools, leans: bool) -> Floats:
        """A part whose bend would open a joint is stiff too. Where most are, the whole model is."""
        parts = self.joints.vertex_parts
        for _ in range(ROUNDS):
            if stiff[self.joints.sample_parts].mean() > MOST_STIFF:
                break
            straight = self._straightened(moves, by_parts=True) if leans and stiff.any() else 0
            result = self.joined(np.where(stiff[parts, None], straight, moves), wanted)
            opened = self.joints.opened(self._carrier @ result - wanted) & ~stiff
            if not opened.any():
                return result
            stiff = stiff | opened
        return leans * self._straightened(moves, by_parts=False)

    def misshapen(self, moves: Floats, thickening: Floats) -> Bools:
        """(parts,) where one side of a member bends and the other cannot.

        `thickening` (n, 3) is what the flow does to each probe's chord.
        """
        survey, pose = self.survey, self.survey.posed(moves)
        change = pose.points - pose.ends - survey.rest.points + survey.rest.ends - thickening
        wrong = np.abs((change * survey.probes.normals).sum(axis=1))
        wrong = (wrong > np.maximum(0.4 * survey.depths, 0.006)) & (survey.depths < THIN)
        parts = survey.surface.parts[survey.probes.faces]
        return self._count(parts[wrong]) > np.maximum(0.01 * self._count(parts), 2)

    def creased(self, moves: Floats) -> Bools:
        """(parts,) where a broad, flat face folds along one of its diagonals."""
        corners, shares, faces = self._diagonals
        folds = np.einsum(
            "nk,nkd,nd->n", shares, moves[corners], self.survey.mesh.face_normals[faces]
        )
        areas, parts = self.survey.mesh.face_areas, self.survey.surface.parts
        folded = np.unique(faces[np.abs(folds) > CREASE])
        shown = np.bincount(parts[folded], areas[folded], self.joints.count)
        return shown > 0.02 * np.bincount(parts, areas)

    def _count(self, parts: Ints) -> Ints:
        return np.bincount(parts, minlength=self.joints.count)

    @cached_property
    def _diagonals(self) -> tuple[Ints, Floats, Ints]:
        """Of flat pairs of triangles: corners (n, 4), weights (n, 4) that sum any affine function
        to zero, and a face (n,)."""
        mesh = self.survey.mesh
        one, other = twins(mesh)
        edges = mesh.points[one] - mesh.points[other]
        slanted = np.sort(np.abs(edges), axis=1)[:, 1] > 0.05
        one, other = one[slanted], other[slanted]
        flat = (mesh.face_normals[one // 3] * mesh.face_normals[other // 3]).sum(axis=1) > 0.9999
        one, other = one[flat], other[flat]
        apexes = mesh.next_corners[mesh.next_corners[[one, other]]]
        corners = mesh.corners[np.stack([one, other, *apexes], axis=1)]
        terms = np.concatenate([mesh.vertices[corners], np.ones((len(one), 4, 1))], axis=2)
        return corners, 2 * np.linalg.svd(terms)[0][..., -1], one // 3

    def _straightened(self, moves: Floats, by_parts: bool) -> Floats:
        """The nearest level moves that leave every line along an axis straight."""

        def terms(points: Floats, parts: Ints) -> sparse.csr_matrix:
            products = points * np.roll(points, 1, axis=1)
            trilinear = np.c_[np.ones(len(points)), points, products]
            return by_part(trilinear, parts * by_parts, self.joints.count)

        known = terms(self.survey.surface.samples.points, self.joints.sample_parts)
        system = known.T @ known + 1e-7 * sparse.identity(known.shape[1])
        fitted = splu(system.tocsc()).solve(known.T @ (self._carrier @ moves))
        return terms(self.survey.mesh.vertices, self.joints.vertex_parts) @ fitted * (1, 1, 0)

    @cached_property
    def _carrier(self) -> sparse.csr_matrix:
        samples = self.survey.surface.samples
        return carrier(self.survey.mesh, samples.faces, samples.points)
