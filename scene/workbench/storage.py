"""A model's marks, kept as text on its object so that they are saved and undone with it."""

from functools import lru_cache

from bpy.types import Object

from ...algorithm import InputError
from ...algorithm.pipeline.workbench.documents import marks_text, parse_marks
from ...algorithm.pipeline.workbench.marks import Marks

MARKS = "shape_style_marks"
_parsed = lru_cache(maxsize=16)(parse_marks)


def marks_of(model: Object) -> Marks:
    """Raises `InputError` for marks that this version cannot read."""
    return _parsed(str(model[MARKS])) if MARKS in model else Marks()


def store_marks(model: Object, marks: Marks) -> None:
    if model.library or model.override_library:
        raise InputError(f"{model.name} is linked from another file, so it cannot keep marks")
    if marks:
        model[MARKS] = marks_text(marks)
    else:
        model.pop(MARKS, None)
    model.update_tag()  # Whatever depends on the marks hears of it.
