"""The borrowed pieces of an assembly in full detail, each with its finish."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from ...geometry.material import Material
from ...geometry.mesh import Mesh
from ...parts.element import Element
from ...parts.shape import Shape
from ...style.tiling import tiling_materials
from ..assembly import Assembly, Change, Piece
from ..warps.blocks import Remade
from .borrowed import Borrowed, numbered
from .grain import warped_with_grain
from .lining import with_lining
from .locks import Locks
from .materials import Finisher
from .scale import model_scale
from .tracing import START, untraced
from .twins import Image, find_images

_made: WeakKeyDictionary[Piece, tuple[object, Mesh]] = WeakKeyDictionary()
"""With the settings that each was made for. When one part is swapped, the others are the same."""


def finished_pieces(
    assembly: Assembly, finisher: Finisher, lenders: Sequence[Shape], materials: str, locks: Locks
) -> tuple[list[Mesh], list[Image | None]]:
    """Each still has the traces of its `numbered` lender. Some are made as images of others."""
    target, by_role = assembly.target, materials == "unify"
    settings = target, finisher.source, dict(finisher.given), materials, locks
    tagged = cache(numbered)
    source = cache(lambda lender, element: tagged(lender).extract([element], True))
    own_finisher = cache(lambda lender: Finisher(lender, target, {}, locks.bans_on(lender)))

    def painted(piece: Piece, as_target: bool) -> Mesh:
        lender = lenders[piece.lender_among(lenders)]
        mesh, scale = source(lender, piece.element), model_scale(lender, target)
        mesh, starts = untraced(warped_with_grain(mesh, piece.warps, tiling_of(lender), scale))
        borrowed = Borrowed(mesh, lender, target, _filling(piece))
        is_foreign = lender is not finisher.source
        mesh = (own_finisher(lender) if is_foreign else finisher).mended(borrowed, by_role)
        if as_target or (is_foreign and by_role):
            cover = Finisher(target, target) if as_target else finisher
            mesh = cover.covered(replace(borrowed, mesh=mesh))
        return replace(mesh, colors={**mesh.colors, START: starts}, face_tags=borrowed.tags)

    def made(piece: Piece, as_target: bool) -> Mesh:
        if piece not in _made or _made[piece][0] != (settings, as_target):
            _made[piece] = (settings, as_target), painted(piece, as_target)
        mesh = replace(_made[piece][1])  # What is worked out about it need not be kept too.
        return with_lining(mesh, assembly) if target.frame.category == "furniture" else mesh

    covers = [
        materials == "target" or _is_spared(change, target, locks.finish)
        for change in assembly.changes
        for _ in change.pieces
    ]
    images = find_images(assembly.pieces, covers)
    meshes: list[Mesh] = []
    for piece, as_target, image in zip(assembly.pieces, covers, images, strict=True):
        meshes.append(meshes[image[0]].transformed(image[1]) if image else made(piece, as_target))
    return meshes, images


@lru_cache(maxsize=3)
def tiling_of(shape: Shape) -> list[Material]:
    return tiling_materials(shape.mesh)


def _filling(piece: Piece) -> str:
    """The duty of its made-up faces. What is made after a cushion is a pad."""
    is_remade = any(isinstance(each, Remade) for each in piece.warps)
    return "upholstery" if is_remade and piece.element.softness > 0.5 else "members"


def _is_spared(change: Change, target: Shape, spared: Sequence[Element]) -> bool:
    """Whether most of what a change replaces is to keep its finish."""
    if not (spared and change.removed):
        return False
    gone = np.any([target.elements[index].mask for index in change.removed], axis=0)
    return bool(np.any([each.mask for each in spared], axis=0)[gone].mean() > 0.5)
