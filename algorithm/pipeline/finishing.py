"""An assembly in full detail, as the settings ask."""

from collections.abc import Sequence

from ..assembly.assembly import Assembly
from ..assembly.finishing.finish import Finished, Options, finish
from ..assembly.finishing.locks import Locks
from ..parts.shape import Shape
from .results import Settings


def finished(
    assembly: Assembly, lenders: Sequence[Shape], giver: Shape, settings: Settings, locks: Locks
) -> Finished:
    """Its pieces come from the `lenders`, and its finishes from the `giver`."""
    off = settings.materials == "unify" and not settings.refinishes
    materials, given = "own" if off else settings.materials, dict(settings.finishes)
    options = Options(materials, given, settings.keep_dimensions, locks, tuple(lenders))
    return finish(assembly, giver, options)


def fewest_triangles(assembly: Assembly, lenders: Sequence[Shape]) -> float:
    """The finished mesh's count, from the sketches: without linings, and rough for dense models."""

    def density(shape: Shape) -> float:
        return shape.mesh.triangle_count / shape.surface.mesh.triangle_count

    borrowed = sum(
        density(lenders[piece.lender_among(lenders)]) * piece.sketch.triangle_count
        for piece in assembly.pieces
    )
    return density(assembly.target) * assembly.remains.triangle_count + borrowed
