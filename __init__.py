"""Shape Style: give plain models the style of one you love.

This is also the Python package, which must import without Blender: the add-on's modules load
only on registration.
"""

from importlib import import_module

_ADD_ON = (
    *("scene.properties", "operators", "panels"),
    *("scene.workbench", "operators.workbench", "panels.workbench"),
    *("operators.sliders", "panels.sliders"),
    "headless",
)


def register() -> None:
    for name in _ADD_ON:
        import_module(f".{name}", __name__).register()


def unregister() -> None:
    from .scene.jobs import client

    for name in reversed(_ADD_ON):
        import_module(f".{name}", __name__).unregister()
    client.worker.stop()
