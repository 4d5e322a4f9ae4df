"""What a front end needs to make a borrowed piece an object that is easy to edit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...geometry.arrays import Floats, box_of, rows
from ...geometry.mesh import UNTAGGED, Mesh
from ...geometry.origins import Loan
from ...parts.shape import Shape
from ...parts.slots import MOUNT_BAND
from ..assembly import Assembly, Piece
from ..warps.basic import Place
from .tracing import START, mesh_faces
from .twins import Image, still_images

SOLE = 0.003
"""A foot is what lies this near to a piece's lowest point."""


def loans_of(
    assembly: Assembly,
    lenders: Sequence[Shape],
    meshes: Sequence[Mesh],
    images: Sequence[Image | None],
) -> Iterator[Loan]:
    """`meshes` are the finished pieces, from `numbered` lenders, some made as `images`."""
    frame = assembly.target.frame.matrix
    back = Place(np.linalg.inv(frame))
    pivots: list[Floats] = []
    for piece, mesh, image in zip(
        assembly.pieces, meshes, still_images(images, meshes), strict=True
    ):
        lender = piece.lender_among(lenders)
        if image:
            pivots.append(Place(image[1]).move(pivots[image[0]]))
            yield Loan(lender, back.move(pivots[-1]), image[0], back.matrix @ image[1] @ frame)
        else:
            pivots.append(_pivot(piece, mesh))
            surface, starts = _traced(mesh, lenders[lender], back)
            yield Loan(lender, back.move(pivots[-1]), surface=surface, starts=starts)


def _pivot(piece: Piece, mesh: Mesh) -> Floats:
    """(3,) under its foot, or else amid its joints."""
    points, box = mesh.used_vertices, mesh.bounds
    joints = [each for each in piece.slots if each.plug] or piece.slots
    if box[0, 2] < MOUNT_BAND:
        box = box_of(rows(points, points[:, 2] < box[0, 2] + SOLE))
    elif joints:
        return box_of(np.array([each.center for each in joints])).mean(axis=0).clip(*box)
    return np.append(box.mean(axis=0)[:2], box[0, 2])


def _traced(mesh: Mesh, lender: Shape, back: Place) -> tuple[Mesh, Floats]:
    """A loan's surface and starts."""
    tags, starts = np.asarray(mesh.face_tags), mesh.colors[START]
    sources = lender.source_faces[tags]
    # A cap bears its neighbor's tag, and one value at all of its corners.
    is_cap = ~mesh.any_corner((starts != rows(starts, mesh.next_corners)) @ np.ones(3, bool))
    is_made = (tags == UNTAGGED) | is_cap | (mesh_faces(lender)[sources] != tags)
    bare = Mesh(
        mesh.vertices,
        mesh.corners,
        mesh.face_sizes,
        np.zeros(mesh.face_count, np.int8),
        colors={START: Place(np.linalg.inv(lender.frame.matrix)).move(starts)},
        face_tags=np.where(is_made, UNTAGGED, sources),
    ).transformed(back.matrix)
    return replace(bare, colors={}), bare.colors[START].astype(np.float32)
