"""Both take the panel's settings, unless a script gives its own."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty
from bpy.types import Context, Operator

from ...algorithm.pipeline.slider_results import SliderSettings
from ...algorithm.sliders.names import CATEGORIES
from ...scene.models.selection import selected_models, what_is_missing
from ...scene.settings import AUTO
from ...scene.sliders.jobs import AddSlidersJob, MatchJob
from ..job_operator import JobOperator


def category_property() -> Any:
    return EnumProperty(
        name="Category",
        description="Whose sliders the model gets",
        items=(
            (AUTO, "Automatic", "Judge from the shape"),
            *((each.upper(), each.capitalize(), "Treat the model so") for each in CATEGORIES),
        ),
        options={"SKIP_SAVE"},
    )


def loops_property() -> Any:
    return BoolProperty(
        name="Add Loops",
        description="Cut the edge loops that Curvy needs to bend the model. Its shape stays",
        default=True,
        options={"SKIP_SAVE"},
    )


def _asked(operator: Operator, context: Context) -> SliderSettings:
    category, loops = (
        getattr(operator, name)
        if operator.properties.is_property_set(name)
        else getattr(context.window_manager, f"shape_style_{name}")
        for name in ("category", "loops")
    )
    return SliderSettings(None if category == AUTO else category.lower(), loops=loops)


class SHAPE_STYLE_OT_add_sliders(JobOperator, Operator):
    """Give the model shape keys, such as sturdy, curvy and width. Its old mesh is put away"""

    bl_idname = "shape_style.add_sliders"
    bl_label = AddSlidersJob.title
    bl_options = {"UNDO"}

    category: category_property()
    loops: loops_property()

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return None if selected_models(context) else "Select a model"

    def new_job(self, context: Context) -> AddSlidersJob:
        return AddSlidersJob(context, _asked(self, context))


class SHAPE_STYLE_OT_match_exemplar(JobOperator, Operator):
    """Set the targets' sliders to the exemplar's proportions, adding them where there are none"""

    bl_idname = "shape_style.match_exemplar"
    bl_label = MatchJob.title
    bl_options = {"UNDO"}

    category: category_property()
    loops: loops_property()

    @classmethod
    def obstacle(cls, context: Context) -> str | None:
        return what_is_missing(context)

    def new_job(self, context: Context) -> MatchJob:
        return MatchJob(context, _asked(self, context))
