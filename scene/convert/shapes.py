"""Which objects have a shape, and which of an asset's objects are its look."""

import re
from collections.abc import Sequence

from bpy.types import Object

from .meshes import MODEL_TYPES

# As Unreal, Unity and Godot name them.
HULL = re.compile(
    r"^(UCX|UBX|USP|UCP)_|-(col|convcol)only\b|[_. -](collision|collider)[_\d]*(\.\d+)?$", re.I
)
LOD = re.compile(r"(?:^|[_. -])LOD_?(\d+)(?![a-z])", re.I)


def has_shape(candidate: Object) -> bool:
    instances = candidate.instance_type == "COLLECTION" and candidate.instance_collection
    return candidate.type in MODEL_TYPES or bool(instances)


def modelled(objects: Sequence[Object]) -> tuple[list[Object], list[Object]]:
    """Those that make the look; and the coarser LODs and collision hulls, unless they are all."""
    shaped = list(filter(has_shape, objects))
    levels = {each: int(found[1]) for each in shaped if (found := LOD.search(each.name))}
    finest = min(levels.values(), default=0)
    extras = {each for each in shaped if HULL.search(each.name) or levels.get(each, 0) > finest}
    look = [each for each in shaped if each not in extras]
    return (look, [each for each in shaped if each in extras]) if look else (shaped, [])
