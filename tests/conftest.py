"""tests/addon runs inside Blender's Python; the rest runs without Blender."""

from importlib.util import find_spec

collect_ignore = [] if find_spec("bpy") else ["addon"]

if find_spec("hypothesis"):
    from hypothesis import settings

    # The same examples on every run, however slow the machine.
    settings.register_profile("repeatable", derandomize=True, deadline=None)
    settings.load_profile("repeatable")
