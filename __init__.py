"""Shape Style: give plain models the style of one you love.

This is also the Python package, which must import without Blender: the add-on's modules load
only on registration.
"""


def register() -> None:
    from . import operators, panels
    from .scene import properties

    for module in (properties, operators, panels):
        module.register()


def unregister() -> None:
    from . import operators, panels
    from .scene import client, properties

    for module in (panels, operators, properties):
        module.unregister()
    client.worker.stop()
