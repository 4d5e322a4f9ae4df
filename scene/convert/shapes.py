"""Which objects have a shape, and which of an asset's objects are its look."""

import re
from collections.abc import Iterator, Sequence

from bpy.types import Object

from .meshes import MODEL_TYPES

# As Unreal, Unity and Godot name them.
HULL = re.compile(
    r"^(UCX|UBX|USP|UCP)_|-(col|convcol)only\b|[_. -](collision|collider)[_\d]*(\.\d+)?$", re.I
)
LOD = re.compile(r"(?:^|[_. -])LOD_?(\d+)(?![a-z])", re.I)
COPY_NUMBER = re.compile(r"\.\d+$")
LIKE_SIZE = 0.5
"""A level of detail is about as large as what it stands for; a knob beside it is far smaller."""


def has_shape(candidate: Object) -> bool:
    instances = candidate.instance_type == "COLLECTION" and candidate.instance_collection
    return candidate.type in MODEL_TYPES or bool(instances)


def instanced_children(parent: Object) -> list[Object]:
    """Those that show only on its vertices or faces."""
    return list(parent.children) if parent.instance_type in ("VERTS", "FACES") else []


def modelled(objects: Sequence[Object]) -> tuple[list[Object], list[Object]]:
    """Those that make the look; and the coarser LODs and collision hulls, unless they are all."""
    shaped = list(filter(has_shape, objects))
    held = set(objects)
    hulls = {each for each in shaped if any(map(HULL.search, _names(each, held)))}
    numbers = {each: filter(None, map(LOD.search, _names(each, held))) for each in shaped}
    levels = {each: int(found[1]) for each in shaped if (found := next(numbers[each], None))}
    plain = [each for each in shaped if each not in levels and each not in hulls]
    finest = min(levels.values(), default=0)
    if finest and any(_stands_for(one, other) for one in levels for other in plain):
        finest = 0
    extras = hulls | {each for each, level in levels.items() if level > finest}
    look = [each for each in shaped if each not in extras]
    return (look, [each for each in shaped if each in extras]) if look else (shaped, [])


def cutters(objects: Sequence[Object]) -> set[Object]:
    """The operands of their Boolean modifiers, unless those are plainly shown as parts too."""
    found: set[Object] = set()
    for cut in (cut for each in objects for cut in each.modifiers if cut.type == "BOOLEAN"):
        by_collection = cut.operand_type == "COLLECTION" and cut.collection
        found.update(cut.collection.all_objects if by_collection else [cut.object])
    return {each for each in found if each and not _is_plainly_shown(each)}


def _is_plainly_shown(operand: Object) -> bool:
    """As a drawer is that cuts its own opening."""
    solid = operand.display_type in ("SOLID", "TEXTURED") and operand.visible_camera
    return solid and operand.visible_get() and any(e.material for e in operand.material_slots)


def _names(member: Object, held: set[Object]) -> Iterator[str]:
    """Its own, and those of the empties that hold it."""
    yield member.name
    if member.parent in held and not has_shape(member.parent):
        yield from _names(member.parent, held)


def _stands_for(level: Object, plain: Object) -> bool:
    """Whether `plain`, which has no number, is the finest level, as Desk is beside Desk_LOD1."""
    stems = {COPY_NUMBER.sub("", LOD.sub("", each.name)).lower() for each in (level, plain)}
    return len(stems) == 1 or plain.dimensions.length > LIKE_SIZE * level.dimensions.length
