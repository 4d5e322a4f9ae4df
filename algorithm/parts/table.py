"""The table of roles: what can stand in for each, how it is fitted, and what must survive.

Its keys are the `job`s of elements. What has no row, or takes nothing, is never exchanged.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Row:
    """`takes` names a fitter of `edits.fitters` for each job that can stand in.

    `survives` names checks of `measures.uses`, which hold whatever is edited.
    A part that only changes `along_with` an assembly gives that assembly's place to the newcomer.
    """

    takes: Mapping[str, str] = field(default_factory=dict)
    survives: tuple[str, ...] = ()
    along_with: str | None = None


_SUPPORT = Row({"leg": "legs"}, along_with="legs")
_SEATING = (
    *("base, seat, back and arms", "base, seat and back", "base, seat and arms"),
    *("seat, back and arms", "seat and back"),
)

TABLE: dict[str, Row] = {
    **dict.fromkeys(("leg", "pedestal", "plinth", "slab"), _SUPPORT),
    "runner": Row(_SUPPORT.takes, ("rocking",), "legs"),
    "legs": Row({"legs": "underframe"}),
    "base": Row({"base": "underframe"}),
    "stretcher": Row(survives=("footrest",)),
    "top": Row({"top": "board"}, ("surface", "holes", "knees")),
    "shelf": Row(survives=("surface", "holes")),
    "seat": Row({"seat": "board"}, ("surface", "comfort")),
    "mattress": Row(survives=("surface",)),
    "front": Row(survives=("access",)),
    "back": Row({"back": "back"}, ("backrest", "comfort")),
    **{job: Row({job: "frame"}) for job in _SEATING},
    "base and seat": Row({"base and seat": "frame", "top and base": "frame"}),
    "top and base": Row({"top and base": "frame", "base and seat": "frame"}),
    "handle": Row({"handle": "fitting"}),
    "finial": Row({"finial": "fitting"}),
    "shade": Row({"shade": "shade"}, ("light",)),
    **{job: Row({job: "upright"}) for job in ("mount", "stem", "stand", "head", "stem and head")},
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
