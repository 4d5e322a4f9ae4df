"""Which deformations are worth trying."""

from ...measures.parameters import Preset
from ...measures.style import StyleMeasure
from ..edit import Edit
from .deformation import CurveMatches
from .edging import edgings
from .reprofile import handle_outlines, vessel_walls
from .scalloping import scallopings
from .sections import resections
from .turning import turned_parts

BY_CATEGORY = {
    "furniture": (edgings, scallopings, turned_parts),
    "lamp": (turned_parts,),
    "vessel": (vessel_walls,),
    "cutlery": (handle_outlines,),
}


def deformations(style: StyleMeasure, preset: Preset) -> list[Edit]:
    matches = CurveMatches(style, preset)
    category = matches.target.frame.category
    finders = BY_CATEGORY[category] if matches.exemplar.frame.category == category else ()
    return [*resections(style), *(edit for finder in finders for edit in finder(matches))]
