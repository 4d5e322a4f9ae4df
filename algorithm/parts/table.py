"""The table of roles: what can stand in for each, how it is fitted, and what must survive.

Its keys are the `job`s of elements. What has no row, or takes nothing, is never exchanged.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Row:
    """`takes` names a fitter of `edits.fitters` for each job that can stand in.

    `survives` names checks of `measures.uses`, which hold whatever is edited.
    A part that only changes `along_with` an assembly gives that assembly's place to the newcomer.
    It may also join a target that has nothing like it, and `adorns` names placers of
    `edits.ornaments` for that.
    """

    takes: Mapping[str, str] = field(default_factory=dict)
    survives: tuple[str, ...] = ()
    along_with: tuple[str, ...] = ()
    adorns: tuple[str, ...] = ()


_MEMBERS = ("leg", "pedestal", "upright")
_BASES = ("legs", "underframe")
_SUPPORT = Row(dict.fromkeys(_MEMBERS, "legs"), along_with=_BASES)
_UNDERFRAMES = dict.fromkeys(("underframe", "base"), "underframe")
_BOARDS = dict.fromkeys(("top", "seat"), "board")
_POSTS = ("column", "bedpost")
_MOULDINGS = ("base moulding", "cap")
_SEATS = (*_MOULDINGS, "seat pad")
_BACKS = ("panel", "headboard", "back rail", "crest", "back pad")
SEATING = ("base, seat, back and arms", "base, seat and back", "base, seat and arms")

TABLE: dict[str, Row] = {
    **dict.fromkeys(("leg", "pedestal"), replace(_SUPPORT, adorns=_POSTS)),
    **dict.fromkeys(("plinth", "slab"), _SUPPORT),
    "runner": replace(_SUPPORT, survives=("rocking",)),
    **dict.fromkeys(_BASES, Row(_UNDERFRAMES)),
    "upright": Row(dict.fromkeys(_MEMBERS, "posts"), along_with=("posts",), adorns=_POSTS),
    "pilaster": Row(adorns=("column",)),
    "infill": Row(dict.fromkeys((*_MEMBERS, "infill"), "posts"), along_with=("slats",)),
    "apron": Row(adorns=("apron",)),
    "crest": Row(adorns=("crest",)),
    "base": Row({"base": "underframe"}),
    "stretcher": Row(survives=("footrest",)),
    "top": Row(_BOARDS, ("surface", "holes", "knees"), adorns=_MOULDINGS),
    "shelf": Row(survives=("surface", "holes")),
    "seat": Row(_BOARDS, ("surface", "depth", "holes", "comfort"), adorns=_SEATS),
    "mattress": Row(survives=("surface",)),
    "front": Row(survives=("access",), adorns=("panel", "side panel")),
    "back": Row({"back": "back"}, ("backrest", "comfort"), adorns=_BACKS),
    **{job: Row({job: "frame"}) for job in SEATING},
    "base and seat": Row({"base and seat": "frame", "top and base": "frame"}),
    "top and base": Row({"top and base": "frame"}),
    "handle": Row({"handle": "fitting"}, adorns=("handle",)),
    "finial": Row({"finial": "fitting"}, adorns=("finial",)),
    "carving": Row(adorns=("carving",)),
    "shade": Row({"shade": "shade"}, ("light",)),
    **{job: Row({job: "upright"}) for job in ("stand", "head", "stem and head")},
    "stem": Row({"stem": "upright", **dict.fromkeys(_MEMBERS, "stem")}, adorns=_POSTS),
    "mount": Row(
        {"mount": "upright", **dict.fromkeys(_BOARDS, "plate"), "leg": "feet", "pedestal": "feet"}
    ),
    "lamp": Row({"lamp": "frame"}),
    "wall": Row({"wall": "wall"}, ("opening", "grips")),
    "wall and lid": Row({"wall and lid": "wall"}),
    "lid": Row({"lid": "lid"}),
    "ear": Row({"ear": "limb"}),
    "spout": Row({"spout": "limb"}),
    "grip": Row({"grip": "grip"}),
    "unknown": Row({"unknown": "board"}),
}


def row(job: str) -> Row:
    return TABLE.get(job, Row())
