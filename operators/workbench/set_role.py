"""Giving the picked parts another role."""

from bpy.props import EnumProperty
from bpy.types import Context, Operator

from ...scene.workbench.bench import bench
from ...scene.workbench.overlay_jobs import RoleJob
from ..job_operator import JobOperator
from .polling import overlay_obstacle

NO_ASSEMBLY = "none"
COLUMNS = {
    "Frame": {
        "leg": "A support from the floor up, at any angle; also a foot or a castor",
        "pedestal": "A central column with its feet",
        "plinth": "A solid base on the floor",
        "runner": "A bar along the floor, such as a rocker",
        "slab": "A board or block that stands in place of legs",
        "post": "An upright that is no leg",
        "rail": "A level member of a frame, such as an apron or an armrest",
        "stretcher": "A bar between legs",
        "infill": "A slat, spindle or baluster",
        "crest": "The top rail of a back; a cornice",
    },
    "Body": {
        "top": "The top board of a table or a case",
        "shelf": "Any other level board with room above it",
        "seat": "What is sat on, hard or soft",
        "panel": "A fixed board, such as a side or a solid back",
        "front": "A door or a drawer",
        "pane": "Glass, a mirror or a picture",
        "cushion": "Upholstery that is not sat on",
        "mattress": "A mattress with its sheets",
        "handle": "A knob, pull or hinge; the handle of a cup or a spoon",
        "ornament": "A finial, carving or bracket",
    },
    "Lamps and Tableware": {
        "mount": "A lamp's base, ceiling rose or wall plate",
        "stem": "A lamp's pole, arms or cord",
        "shade": "A shade, globe or lantern",
        "bulb": "A bulb or a candle",
        "wall": "A vessel's body",
        "spout": "A pot's spout",
        "lid": "A lid with its knob",
        "blade": "The working end of cutlery or a tool",
    },
    "Other": {
        "loose": "A pillow, book or cloth, which is neither borrowed nor cut",
        "shadow": "A sheet on the floor that is no part of the model",
        "unknown": "Whatever fits no other role",
    },
    "Belongs To": {
        "back": "Keep its role, as part of the back or headboard",
        "arm": "Keep its role, as part of an arm",
        "footboard": "Keep its role, as part of the footboard",
        NO_ASSEMBLY: "Keep its role, as part of no back, arm or footboard",
    },
}
# An item without an identifier heads a column.
ITEMS = [
    item
    for heading, roles in COLUMNS.items()
    for item in (("", heading, ""), *((r.upper(), r.title(), text) for r, text in roles.items()))
]


class SHAPE_STYLE_OT_set_role(JobOperator, Operator):
    """Say what the picked parts are. Their twins and mirror images follow"""

    bl_idname = "shape_style.set_role"
    bl_label = "Set Role"
    bl_options = {"UNDO"}
    bl_property = "role"

    role: EnumProperty(name="Role", items=ITEMS, default="UNKNOWN", options={"SKIP_SAVE"})

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        if bench.compatibility or not bench.picked:
            return "After Segment, click a part"
        return overlay_obstacle(context)

    def new_job(self, _context: Context) -> RoleJob:
        shown, role = bench.shown[bench.picked[0].model], self.role.lower()
        elements = [each.element for each in bench.picked]
        return RoleJob(shown, elements, "" if role == NO_ASSEMBLY else role)


CLASSES = (SHAPE_STYLE_OT_set_role,)
