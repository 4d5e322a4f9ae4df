"""Both take the panel's category, unless a script gives one."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context, Operator

from ...algorithm.sliders.names import CATEGORIES
from ...scene.models.selection import selected_models, what_is_missing
from ...scene.settings import AUTO
from ...scene.sliders.jobs import AddSlidersJob, MatchJob
from ..job_operator import JobOperator


def category_property() -> Any:
    return EnumProperty(
        name="Category",
        description="Whose five sliders the model gets",
        items=(
            (AUTO, "Automatic", "Judge from the shape"),
            *((each.upper(), each.capitalize(), "Treat the model so") for each in CATEGORIES),
        ),
        options={"SKIP_SAVE"},
    )


def _category(operator: Operator, context: Context) -> str | None:
    given = operator.properties.is_property_set("category")
    chosen = operator.category if given else context.window_manager.shape_style_category
    return None if chosen == AUTO else chosen.lower()


class SHAPE_STYLE_OT_add_sliders(JobOperator, Operator):
    """Give the model five shape keys, such as sturdy and tapered. Its old mesh is put away"""

    bl_idname = "shape_style.add_sliders"
    bl_label = AddSlidersJob.title
    bl_options = {"UNDO"}

    category: category_property()

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if selected_models(context) else "Select a model"

    def new_job(self, context: Context) -> AddSlidersJob:
        return AddSlidersJob(context, _category(self, context))


class SHAPE_STYLE_OT_match_exemplar(JobOperator, Operator):
    """Set the targets' sliders to the exemplar's proportions, adding them where there are none"""

    bl_idname = "shape_style.match_exemplar"
    bl_label = MatchJob.title
    bl_options = {"UNDO"}

    category: category_property()

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return what_is_missing(context)

    def new_job(self, context: Context) -> MatchJob:
        return MatchJob(context, _category(self, context))
