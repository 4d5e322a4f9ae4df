"""The workbench's operators, and the keys that work while its overlay is on."""

import bpy

from . import marks, overlay, pointer, set_role, steps

_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (*overlay.CLASSES, *pointer.CLASSES, *marks.CLASSES, *set_role.CLASSES, *steps.CLASSES)
)


def register() -> None:
    _register_classes()
    pointer.add_keys()


def unregister() -> None:
    pointer.remove_keys()
    _unregister_classes()
