"""What the add-on keeps: `scene.shape_style` in the .blend; notices and picks for now."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Object, PropertyGroup

from ..algorithm import Settings
from ..algorithm.pipeline.results import MAX_ALTERNATIVES
from . import presets
from .selection import is_model

FORMAT_VERSION = 1
"""Of a saved result. Raise it when a release can no longer act on an older release's results."""

SOURCES = (
    ("SELECTION", "Selection", "The selected models, other than the exemplar"),
    ("COLLECTION", "Collection", "The models in a collection of this file"),
    ("FOLDER", "Folder", "The model files in a folder and its subfolders"),
    ("ASSET_LIBRARY", "Asset Library", "The objects and collections of an asset library"),
)
# From Blender 4.5, a path is shown in red if it is relative and has not declared that it may be.
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


class ShapeStyleAlternative(PropertyGroup):
    collection: PointerProperty(type=Collection)
    gain: FloatProperty()
    changes: StringProperty(description="One change per line")


class ShapeStyleResult(PropertyGroup):
    """One transfer onto one target, with its alternatives by rank."""

    format_version: IntProperty()
    original: PointerProperty(type=Object, description="Whose place the alternatives take")
    exemplar_name: StringProperty()
    alternatives: CollectionProperty(type=ShapeStyleAlternative)
    took_from_render: BoolProperty(description="The original is to be rendered again when shown")


def _pickable(_settings: PropertyGroup, candidate: Object) -> bool:
    return is_model(candidate, bpy.context.scene)


class ShapeStyleScene(PropertyGroup):
    exemplar: PointerProperty(
        type=Object,
        poll=_pickable,
        name="Exemplar",
        description="The model whose style is borrowed. Leave empty to use the active object",
    )
    target: PointerProperty(
        type=Object,
        poll=_pickable,
        name="Target",
        description="The model to restyle. Leave empty to use all other selected objects",
    )
    alternatives: IntProperty(
        name="Alternatives",
        description="The most results to make for each target",
        default=Settings().alternatives,
        min=1,
        max=MAX_ALTERNATIVES,
    )
    preset: EnumProperty(
        name="Preset",
        description="The learned measure of which parts can stand in for each other",
        items=presets.menu_items,
        get=presets.chosen_number,
        set=presets.choose_number,
    )
    preset_id: StringProperty(
        description="The choice as text, which stays right when presets come and go",
        default=presets.AUTOMATIC,
    )
    results: CollectionProperty(type=ShapeStyleResult)

    pick_source: EnumProperty(name="From", description="Where to look for targets", items=SOURCES)
    pick_collection: PointerProperty(
        type=Collection, name="Collection", description="The collection of models to rank"
    )
    pick_folder: StringProperty(
        name="Folder",
        description="A folder of .blend, glTF, FBX, OBJ, STL, PLY, USD or Alembic files",
        subtype="DIR_PATH",
        options=RELATIVE,
    )
    pick_library: StringProperty(
        name="Library", description="One of the asset libraries in Preferences > File Paths"
    )
    pick_kind: EnumProperty(
        name="Class",
        description="List only models of this class, as judged from their shape",
        items=[
            ("ANY", "Any", "Models of every class in the exemplar's category"),
            *((kind, label, "Only models shaped so") for kind, label in presets.KINDS.items()),
        ],
    )
    pick_count: IntProperty(
        name="Picks", description="The most models to list", default=5, min=1, max=50
    )
    pick_trials: IntProperty(
        name="Trials",
        description="Rank this many of the best by a real transfer, which is surer and slower",
        min=0,
        soft_max=10,
    )

    learn_collection: PointerProperty(
        type=Collection,
        name="Sets In",
        description="The collection that holds one collection per matching set. "
        "Leave empty to use the collections of the selected objects, or else the scene's",
    )
    learn_name: StringProperty(
        name="Name",
        description="The new preset's name. If that is taken, it gets a number",
        default="My Preset",
        maxlen=presets.LONGEST_NAME,
    )


class ShapeStyleNotice(PropertyGroup):
    """What the last run has to say, and the title of its job."""

    text: StringProperty()
    is_error: BoolProperty()
    title: StringProperty()


class ShapeStylePick(PropertyGroup):
    """A model by rank. Objects are named by `session_uid`: a pointer would keep them alive."""

    kind: StringProperty()
    score: FloatProperty()
    tried: BoolProperty(description="A real transfer was tried, and had this gain")
    gain: FloatProperty()
    exemplar_uid: IntProperty()
    exemplar_name: StringProperty()
    object_uid: IntProperty(description="Zero for a model that is still only in its file")
    path: StringProperty(subtype="FILE_PATH")
    member_type: StringProperty(description="In a .blend: objects, collections or file")
    member_name: StringProperty()


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (ShapeStyleAlternative, ShapeStyleResult, ShapeStyleScene, ShapeStyleNotice, ShapeStylePick)
)


def register() -> None:
    _register_classes()
    bpy.types.Scene.shape_style = PointerProperty(type=ShapeStyleScene)
    bpy.types.WindowManager.shape_style_notices = CollectionProperty(type=ShapeStyleNotice)
    bpy.types.WindowManager.shape_style_picks = CollectionProperty(type=ShapeStylePick)


def unregister() -> None:
    del bpy.types.WindowManager.shape_style_picks
    del bpy.types.WindowManager.shape_style_notices
    del bpy.types.Scene.shape_style
    _unregister_classes()
