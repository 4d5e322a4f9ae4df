"""What a .blend keeps about results."""

from uuid import uuid4

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup, Scene

FORMAT_VERSION = 2
"""Of a saved result. Raise it when an older release could not act on this one's results."""


class ShapeStyleHome(PropertyGroup):
    collection: PointerProperty(type=Collection, description="Empty for the scene's own")


class ShapeStyleStandIn(PropertyGroup):
    """One of the original's objects, by `name` once it is put away, and what takes its place."""

    original: PointerProperty(type=Object, description="Empty for a borrowed part")
    stand_in: PointerProperty(type=Object, description="Empty where nothing is left of it")
    untouched: BoolProperty(description="The stand-in is a mere copy, which Keep has no use for")
    landmarks: StringProperty(description="As `landmarks` gave them at first")
    homes: CollectionProperty(type=ShapeStyleHome, description="Where it was put away from")


class ShapeStyleAlternative(PropertyGroup):
    collection: PointerProperty(type=Collection, description="Its preview is the thumbnail")
    gain: FloatProperty()
    changes: StringProperty(description="One change per line")
    triangles: IntProperty()
    stand_ins: CollectionProperty(type=ShapeStyleStandIn, description="The root comes first")


class ShapeStyleResult(PropertyGroup):
    """One transfer onto one target, with its alternatives by rank. Its `name` is unique."""

    format_version: IntProperty()
    original: PointerProperty(type=Object, description="Whose place the alternatives take")
    exemplar_name: StringProperty()
    alternatives: CollectionProperty(type=ShapeStyleAlternative)
    group: PointerProperty(type=Collection, description="Holds their collections")
    triangles: IntProperty(description="The original's")
    batch: StringProperty(description="The results of linked duplicates share it")
    kept: IntProperty(description="The rank that has taken the original's place for good, or 0")
    side_by_side: BoolProperty()
    took_from_render: BoolProperty(description="Format 1 only; see `upgrade`")


class ShapeStyleHidden(PropertyGroup):
    """An original's object that an alternative stands in for, and what was taken from it."""

    model: PointerProperty(type=Object)
    from_view: BoolProperty()
    from_render: BoolProperty()


CLASSES = (
    ShapeStyleHome,
    ShapeStyleStandIn,
    ShapeStyleAlternative,
    ShapeStyleResult,
    ShapeStyleHidden,
)


def landmarks(pair: ShapeStyleStandIn) -> str:
    """Changes when either object's origin is moved, or its rotation or scale is applied."""
    meshes = (each.data for each in (pair.original, pair.stand_in) if each and each.type == "MESH")
    return str([mesh.vertices[end].co[:] for mesh in meshes if mesh.vertices for end in (0, -1)])


def upgrade(scene: Scene) -> None:
    """Format 1 had one object for each alternative, and kept what was hidden with the result."""
    stored = scene.shape_style
    for result in stored.results:
        if result.format_version != 1:
            continue
        result.format_version = FORMAT_VERSION
        result.name = result.batch = uuid4().hex
        listed = any(each.model == result.original for each in stored.hidden)
        shown = (a.collection and not a.collection.hide_render for a in result.alternatives)
        if result.original and not listed and (result.took_from_render or any(shown)):
            entry = stored.hidden.add()
            entry.model, entry.from_view = result.original, True
            entry.from_render = result.took_from_render
        for alternative in result.alternatives:
            _upgrade_alternative(alternative, result, scene)


def _upgrade_alternative(
    alternative: ShapeStyleAlternative, result: ShapeStyleResult, scene: Scene
) -> None:
    collection = alternative.collection
    if collection is None:
        return
    parents = scene.collection.children_recursive
    result.group = next((each for each in parents if collection in each.children[:]), None)
    meshes = [each for each in collection.objects if each.type == "MESH"]
    alternative.triangles = sum(len(each.data.loop_triangles) for each in meshes)
    pair = alternative.stand_ins.add()
    pair.original, pair.stand_in = result.original, next(iter(meshes), None)
    pair.landmarks = landmarks(pair)
