"""Which side of each face is the outside, decided by what can be seen."""

import numpy as np

from ...geometry.arrays import TINY, Bools, Floats, Ints, sum_by
from ...geometry.mesh import Mesh
from ...geometry.rays import Caster
from ...geometry.sampling import exposure, sample
from ...geometry.topology import components, renumbered, shared_edges

VOTERS = 3000
VOTERS_PER_SHEET = 12
MOST_VOTERS = 60_000


def find_winding(mesh: Mesh) -> tuple[Bools, Bools]:
    """(F,) which faces are inside out, and (F,) which lie on a sheet that shows only one side.

    A patch is faces that are wound alike, and a sheet is patches that could be.
    """
    first, second = shared_edges(mesh)
    alike = mesh.corners[first] != mesh.corners[second]
    first, second = mesh.corner_faces[first], mesh.corner_faces[second]
    patches = components(mesh.face_count, first[alike], second[alike])
    areas = np.bincount(patches, mesh.face_areas) + TINY
    sheets, against = _sheets(areas, patches[first[~alike]], patches[second[~alike]])
    sheet_areas = np.bincount(sheets, areas)

    count = min(max(VOTERS, VOTERS_PER_SHEET * len(sheet_areas)), MOST_VOTERS)
    voters = sample(mesh, count, (sheet_areas**-0.5)[sheets][patches])
    caster = Caster(mesh)
    views = [exposure(caster, voters.points, side * voters.normals, 4) for side in (1, -1)]
    seen = sum_by(patches[voters.faces], np.transpose(views), len(areas))
    outer, inner = sum_by(
        sheets, np.where(against[:, None], seen[:, ::-1], seen), sheets.max() + 1
    ).T
    wrong, right = _outvotes(inner, outer, 0.5), _outvotes(outer, inner, 0.5)
    # What shows both sides or neither is wound as the rest of the model is.
    turned = wrong | (~right & (sheet_areas[wrong].sum() > 3 * sheet_areas[right].sum()))
    front, back = seen.T
    flipped = (turned[sheets] != against) & ~_outvotes(front, back, 4) | _outvotes(back, front, 4)
    one_sided = np.minimum(inner, outer) < 0.05 * np.maximum(inner, outer)
    return flipped[patches], one_sided[sheets][patches]


def _outvotes(one: Floats, other: Floats, margin: float) -> Bools:
    return one > 3 * other + margin


def _sheets(areas: Floats, first: Ints, second: Ints) -> tuple[Ints, Bools]:
    """Each patch's sheet, and whether it is wound against most of that sheet's area.

    Patches `first` and `second` meet and disagree. Those of a twisted sheet stay on their own.
    """
    count = len(areas)
    sides = components(2 * count, np.r_[first, first + count], np.r_[second + count, second])
    own, opposite = sides.reshape(2, count)
    side_areas = np.bincount(own, areas, 2 * count) + TINY * np.arange(2 * count)
    sheets = np.where(own == opposite, 2 * count + np.arange(count), np.minimum(own, opposite))
    return renumbered(sheets), side_areas[own] < side_areas[opposite]
