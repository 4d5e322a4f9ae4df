"""The workbench's operators, and the keys that work while its overlay is on."""

import bpy

from . import gizmo, marks, mixing, overlay, pointer, rows, set_role, steps

_MODULES = overlay, pointer, marks, set_role, steps, mixing, rows, gizmo
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    [each for module in _MODULES for each in module.CLASSES]
)


def register() -> None:
    _register_classes()
    pointer.add_keys()


def unregister() -> None:
    pointer.remove_keys()
    _unregister_classes()
