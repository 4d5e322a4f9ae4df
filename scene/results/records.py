"""What a .blend keeps about results.

The user's own objects stay in the scene, and wear an alternative's meshes. What they do not wear
at the moment, be it an alternative's or the original's, is on *holders*: objects in no scene.
"""

from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup, Scene
from mathutils import Matrix

FORMAT_VERSION = 3
"""Of a saved result. Raise it when an older release could not act on this one's results."""


class ShapeStyleMember(PropertyGroup):
    model: PointerProperty(type=Object)


class ShapeStyleHome(PropertyGroup):
    """A collection that an object is in."""

    collection: PointerProperty(type=Collection)
    scene: PointerProperty(type=Scene, description="In place of its own collection")


class ShapeStyleTie(PropertyGroup):
    """How an object is tied to a model's two meshes: by the vertices that it is parented to, as
    JSON, or by the modifier of this name."""

    child: PointerProperty(type=Object)
    worn: StringProperty()
    held: StringProperty()


class ShapeStyleVersion(PropertyGroup):
    """What an alternative makes of one object. To show it and to take it back are one exchange."""

    kind: EnumProperty(
        items=(
            ("MESH", "Mesh", "The model and the holder exchange their meshes"),
            ("OBJECT", "Object", "They exchange places, for the model cannot wear a mesh"),
            ("PART", "Part", "The holder hangs on the model while it is shown"),
        )
    )
    model: PointerProperty(type=Object, description="In the scene")
    holder: PointerProperty(type=Object)
    values: StringProperty(description="As JSON, those that the model's modifiers get next")
    hooks: StringProperty(description="As JSON, the vertices that its Hook modifiers get next")
    frame: FloatVectorProperty(
        description="From the holder's coordinates to the model's",
        size=(4, 4),
        subtype="MATRIX",
        default=Matrix(),
    )
    landmarks: StringProperty(description="Tells whether a transform has been applied since")
    model_name: StringProperty()
    mesh_name: StringProperty(description="The original's, while the new mesh bears it")
    lent_name: StringProperty(description="The same, if it came by way of another alternative")
    homes: CollectionProperty(type=ShapeStyleHome, description="For a model that gets deleted")
    parent: PointerProperty(type=Object, description="That the model had when it was deleted")
    place: FloatVectorProperty(description="Relative to that", size=(4, 4), subtype="MATRIX")
    ties: CollectionProperty(type=ShapeStyleTie)
    bindings: CollectionProperty(type=ShapeStyleTie)


class ShapeStyleRank(PropertyGroup):
    versions: CollectionProperty(type=ShapeStyleVersion, description="In the order of showing")
    beside: PointerProperty(type=Collection, description="Its picture in the row, side by side")


class ShapeStyleLedger(PropertyGroup):
    """`collection.shape_style_ledger`, of a result's `group`. It is not on the scene, because
    a copy of the scene shares the objects, and so must share the knowledge of what they wear."""

    members: CollectionProperty(type=ShapeStyleMember, description="The root comes first")
    ranks: CollectionProperty(type=ShapeStyleRank)
    shown: IntProperty(description="The rank that the members wear, or 0")
    number: IntProperty(description="Higher for a later result")
    marks: StringProperty(description="The original's, while an alternative is kept")


class ShapeStyleStandIn(PropertyGroup):
    """Formats 1 and 2 only; see `migration`."""

    original: PointerProperty(type=Object)
    stand_in: PointerProperty(type=Object)
    untouched: BoolProperty()
    landmarks: StringProperty()
    homes: CollectionProperty(type=ShapeStyleHome)


class ShapeStyleHidden(PropertyGroup):
    """Format 2 only."""

    model: PointerProperty(type=Object)
    from_view: BoolProperty()
    from_render: BoolProperty()


class ShapeStyleAlternative(PropertyGroup):
    collection: PointerProperty(
        type=Collection,
        description="In no scene. It lists the objects that bear the alternative's meshes, "
        "and its preview is the thumbnail",
    )
    gain: FloatProperty()
    changes: StringProperty(description="One change per line")
    triangles: IntProperty()
    stand_ins: CollectionProperty(type=ShapeStyleStandIn, description="Format 2 only")


class ShapeStyleResult(PropertyGroup):
    """One transfer onto one target, with its alternatives by rank. Its `name` is unique."""

    format_version: IntProperty()
    original: PointerProperty(type=Object, description="The target's root")
    exemplar_name: StringProperty(description="Empty for what Add Sliders made")
    alternatives: CollectionProperty(type=ShapeStyleAlternative)
    group: PointerProperty(type=Collection, description="In no scene. It has the ledger")
    triangles: IntProperty(description="The original's")
    batch: StringProperty(description="The results of linked duplicates share it")
    kept: IntProperty(description="The rank that has been chosen for good, or 0")
    took_from_render: BoolProperty(description="Format 1 only")


CLASSES = (
    ShapeStyleMember,
    ShapeStyleHome,
    ShapeStyleTie,
    ShapeStyleVersion,
    ShapeStyleRank,
    ShapeStyleLedger,
    ShapeStyleStandIn,
    ShapeStyleHidden,
    ShapeStyleAlternative,
    ShapeStyleResult,
)
