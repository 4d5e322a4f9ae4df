"""The workbench's state, its jobs and its overlay."""

from . import drawing, properties, watching

_MODULES = properties, watching, drawing


def register() -> None:
    for each in _MODULES:
        each.register()


def unregister() -> None:
    for each in reversed(_MODULES):
        each.unregister()
