"""The aspects of a style: what an artist takes from one exemplar or another, such as the legs.

Each is a row under an alternative, and a role for `--take`. The manual calls them roles.
"""

from .roles import SUPPORTS
from .table import SEATING

WHOLE, LEGS, BACK, HANDLES, FINISH = "whole", "legs", "back", "handles", "finish"

ASPECTS: dict[str, tuple[str, ...]] = {
    WHOLE: (*SEATING, "base and seat", "top and base", "lamp", "whole"),
    LEGS: (*SUPPORTS, "legs", "underframe", "base", "stretcher"),
    "seat": ("seat", "cushion", "mattress", "seat pad"),
    BACK: ("back", "headboard", "back rail", "back pad"),
    "top": ("top", "shelf", "cap"),
    "fronts": ("front", "pane", "panel", "side panel"),
    HANDLES: ("handle", "ear", "grip"),
    "posts": ("post", "posts", "upright", "pilaster", "infill", "slats", "column", "bedpost"),
    "apron": ("rail", "apron", "base moulding"),
    "trim": ("frame", "band", "hoop", "crest", "finial", "carving", "ornament"),
    "base": ("mount", "stand"),
    "stem": ("stem",),
    "shade": ("shade", "bulb", "head", "stem and head"),
    "body": (),
    FINISH: (),
}
"""The jobs of parts and the ornaments that make up each. All others are of the body."""

_BY_JOB = {job: aspect for aspect, jobs in ASPECTS.items() for job in jobs}


def aspect_for(job: str) -> str:
    return _BY_JOB.get(job, "body")
