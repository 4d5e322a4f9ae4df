"""What the add-on keeps: `scene.shape_style` in the .blend; notices and picks for now."""

import bpy
from bpy.app.handlers import persistent
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Collection, Context, Object, PropertyGroup, Scene

from . import presets
from .finishes import swatches
from .models import selection
from .models.mixed import ShapeStyleMixed
from .results import deleted, migration, records, relinking
from .results.transaction import is_passing
from .settings import GROUPINGS, ShapeStyleModel, TransferSettings

SOURCES = (
    ("SELECTION", "Selection", "The selected models, other than the exemplar"),
    ("COLLECTION", "Collection", "The models in a collection of this file"),
    ("FOLDER", "Folder", "The model files in a folder and its subfolders"),
    ("ASSET_LIBRARY", "Asset Library", "The objects and collections of an asset library"),
)
# From Blender 4.5, a path is shown in red if it is relative and has not declared that it may be.
RELATIVE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def _changed(_settings: PropertyGroup, _context: Context) -> None:
    selection.forget()


def _pickable(_settings: PropertyGroup, candidate: Object) -> bool:
    return selection.is_model(candidate, bpy.context.scene)


class ShapeStyleScene(TransferSettings, PropertyGroup):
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
    mixed: CollectionProperty(type=ShapeStyleMixed)
    results: CollectionProperty(type=records.ShapeStyleResult)
    active_result: IntProperty(
        name="Result", description="Whose alternatives are listed below", update=_changed
    )
    hidden: CollectionProperty(type=records.ShapeStyleHidden, description="Format 2 only")
    originals: PointerProperty(type=Collection, description="Format 2 only")

    pick_source: EnumProperty(
        name="From", description="Where to look for targets", items=SOURCES, update=_changed
    )
    pick_collection: PointerProperty(
        type=Collection,
        name="Collection",
        description="The collection of models to rank",
        update=_changed,
    )
    pick_folder: StringProperty(
        name="Folder",
        description="A folder of .blend files, or of models in formats that this Blender imports",
        subtype="DIR_PATH",
        options=RELATIVE,
        update=_changed,
    )
    pick_library: StringProperty(
        name="Library",
        description="One of the asset libraries in Preferences > File Paths",
        update=_changed,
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
        update=_changed,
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


@persistent
def _after_change(scene: Scene, *_: object) -> None:
    """Not for each frame of a drag, which in a large scene would stutter."""
    running = (op for w in bpy.context.window_manager.windows for op in w.modal_operators)
    if not any(each.bl_idname.startswith("TRANSFORM_OT") for each in running):
        selection.forget()
        if not is_passing():
            deleted.detach(scene)


@persistent
def _after_load(*_: object) -> None:
    migration.upgrade()


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (
        *records.CLASSES,
        ShapeStyleModel,
        ShapeStyleMixed,
        ShapeStyleScene,
        ShapeStyleNotice,
        ShapeStylePick,
    )
)
_HANDLERS = (
    ("load_post", _after_load),
    ("depsgraph_update_post", _after_change),
    *((e, selection.forget) for e in ("load_pre", "undo_pre", "redo_pre")),
    *((e, relinking.note) for e in ("undo_pre", "redo_pre")),
    *((e, relinking.relink) for e in ("undo_post", "redo_post")),
)


def register() -> None:
    presets.move_out_of_the_extension()
    _register_classes()
    bpy.types.Scene.shape_style = PointerProperty(type=ShapeStyleScene)
    bpy.types.Object.shape_style_model = PointerProperty(type=ShapeStyleModel)
    bpy.types.Collection.shape_style_grouping = EnumProperty(
        name="Collection",
        description="Whether its objects are one model",
        items=GROUPINGS,
        update=_changed,
    )
    bpy.types.Collection.shape_style_ledger = PointerProperty(type=records.ShapeStyleLedger)
    bpy.types.Collection.shape_style_source = PointerProperty(
        type=Collection, description="The linked collection that this copy stands in for"
    )
    bpy.types.WindowManager.shape_style_notices = CollectionProperty(type=ShapeStyleNotice)
    bpy.types.WindowManager.shape_style_picks = CollectionProperty(type=ShapeStylePick)
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).append(handler)
    if not bpy.app.background:  # For the file that is open already. It is out of reach just now.
        bpy.app.timers.register(_after_load)


def unregister() -> None:
    for event, handler in _HANDLERS:
        getattr(bpy.app.handlers, event).remove(handler)
    if bpy.app.timers.is_registered(_after_load):
        bpy.app.timers.unregister(_after_load)
    selection.forget()
    swatches.forget()
    del bpy.types.WindowManager.shape_style_picks
    del bpy.types.WindowManager.shape_style_notices
    del bpy.types.Collection.shape_style_source
    del bpy.types.Collection.shape_style_ledger
    del bpy.types.Collection.shape_style_grouping
    del bpy.types.Object.shape_style_model
    del bpy.types.Scene.shape_style
    _unregister_classes()
