"""Mouse, keys and screenshots in a real window. Each `yield` lets Blender handle and redraw."""

import os
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

SCREENSHOTS = Path(__file__).resolve().parents[2] / "out" / "window"
MOST_WAITS = 1500
_last_seen = {}


def window():
    return bpy.context.window_manager.windows[0]


def viewport():
    return next(area for area in window().screen.areas if area.type == "VIEW_3D")


def region(kind):
    return next(each for each in viewport().regions if each.type == kind)


def visible():
    models = (each for each in window().scene.objects if each.type == "MESH")
    return {each.name for each in models if each.visible_get()}


def worn():
    """The meshes in view, which tell one version of a model from another."""
    return {window().scene.objects[name].data.session_uid for name in visible()}


def until(condition):
    """Gives up in the end, so that a hang has a traceback."""
    for _ in range(MOST_WAITS):
        if condition():
            return
        yield
    yield from screenshot("stuck")
    raise AssertionError("waited in vain")


def tap(key, x, y, **modifiers):
    for value in ("PRESS", "RELEASE"):
        window().event_simulate(key, value, x=x, y=y, **modifiers)
    yield


def hover(x, y):
    window().event_simulate("MOUSEMOVE", "NOTHING", x=x, y=y)
    yield


def rest():
    """Moves the pointer over the viewport, and lets the last button lose its highlight."""
    x, y = region("WINDOW").x + 300, region("WINDOW").y + 100
    yield from hover(x + 10, y)
    yield from hover(x, y)
    return x, y


def press(key, **modifiers):
    x, y = yield from rest()
    yield from tap(key, x, y, **modifiers)


def click(command, across=0.5):
    x, y = yield from find(command, across)
    yield from tap("LEFTMOUSE", x, y)


def scroll(notches):
    """The sidebar, down or, for a negative number, up."""
    x, y = region("UI").x + 4, region("UI").y + 200
    yield from hover(x, y)
    for _ in range(abs(notches)):
        window().event_simulate(
            "WHEELDOWNMOUSE" if notches > 0 else "WHEELUPMOUSE", "PRESS", x=x, y=y
        )
    yield from rest()


def drag(start, end, steps=8):
    """Each `yield` between the two points is one frame of the drag."""
    for nudge in (2, 0):  # A gizmo is found by the move before the press.
        yield from hover(start[0] + nudge, start[1])
    window().event_simulate("LEFTMOUSE", "PRESS", x=start[0], y=start[1])
    yield
    for x, y in np.linspace(start, end, steps + 1)[1:].round().astype(int).tolist():
        yield from hover(x, y)


def let_go(x, y):
    window().event_simulate("LEFTMOUSE", "RELEASE", x=x, y=y)
    yield


def on_screen(point):
    area = region("WINDOW")
    x, y = location_3d_to_region_2d(area, viewport().spaces.active.region_3d, point)
    return area.x + round(x), area.y + round(y)


def toggle_below(command, rows):
    """Opens or closes a panel, by the place of its header under a button."""
    x, y = yield from find(command)
    y -= 10 + 28 * rows
    yield from hover(x, y)
    yield from tap("LEFTMOUSE", x, y)
    for _ in range(3):  # The panels slide.
        yield from rest()


def find(command, across=0.5):
    """Runs the pointer down the sidebar to the first button whose Python command ends so."""
    yield from rest()
    sidebar = region("UI")
    x = sidebar.x + int(sidebar.width * across)
    for y in (*_last_seen.get(command, ()), *range(sidebar.y + sidebar.height, sidebar.y, -12)):
        # A button stays lit a little past its edge, where a press would hit the next.
        if (yield from _is_over(x, y, command)) and (yield from _is_over(x, y - 4, command)):
            _last_seen[command] = [y]
            return x, y - 1
    raise AssertionError(f"no button for {command}")


def _is_over(x, y, command):
    yield from hover(x, y)
    with bpy.context.temp_override(window=window(), area=viewport(), region=region("UI")):
        copy = bpy.ops.ui.copy_python_command_button
        return copy.poll() and copy() and bpy.context.window_manager.clipboard.endswith(command)


def open_sidebar():
    bpy.context.preferences.system.viewport_aa = "FXAA"  # The screen is drawn in software.
    yield from press("ESC")  # The splash screen.
    yield from press("SPACE", ctrl=True)  # Maximizes the viewport.
    viewport().spaces.active.overlay.show_outline_selected = False
    yield from press("N")
    yield from until(lambda: region("UI").active_panel_category != "UNSUPPORTED")
    region("UI").active_panel_category = "Shape Style"
    region("UI").tag_redraw()


def screenshot(name, resting=True):
    """An open menu closes if the pointer goes to rest."""
    yield from rest() if resting else [None] * 3
    SCREENSHOTS.mkdir(parents=True, exist_ok=True)
    # Blender's own screenshot is black under Xvfb. Xvfb's file is a header, then BGRX rows.
    dump = Path(os.environ["BLENDER_USER_RESOURCES"], "Xvfb_screen0").read_bytes()
    width, height = np.frombuffer(dump, ">u4", count=6)[4:].tolist()
    rows = np.frombuffer(dump[-4 * width * height :], np.uint8).reshape(height, width, 4)
    pixels = np.ones(rows.shape, np.float32)
    pixels[..., :3] = rows[::-1, :, 2::-1] / 255
    image = bpy.data.images.new(name, width, height)
    image.pixels.foreach_set(pixels.ravel())
    image.save(filepath=str(SCREENSHOTS / f"{name}.png"))
    bpy.data.images.remove(image)
