"""Crops the window tour's screenshots into the manual's pictures."""

from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[2]
VIEWPORT = 0, 80, 1500, 876
WORKBENCH = 250, 80, 1500, 876
ROOM = 60, 80, 1500, 760
PICTURES = {
    "tutorial-demo.jpg": ("tutorial_demo", ROOM),
    "tutorial-room.jpg": ("tutorial_room", ROOM),
    "tutorial-alternatives.jpg": ("tutorial_alternatives", (60, 130, 1500, 876)),
    "tutorial-swap.jpg": ("tutorial_swap", (320, 170, 1470, 800)),
    "tutorial-adjust.jpg": ("tutorial_adjust", (900, 220, 1470, 780)),
    "tutorial-kept.png": ("tutorial_kept", (1218, 440, 1470, 702)),
    "rows.png": ("mixed", (200, 80, 1500, 876)),
    "gizmo.png": ("gizmo_turn", (720, 210, 1210, 720)),
    "panel-settings.png": ("settings", (1210, 80, 1500, 848)),
    "panel-finishes.png": ("finishes", (1210, 270, 1500, 532)),
    "workbench-parts.png": ("parts", WORKBENCH),
    "workbench-heatmap.png": ("heatmap", WORKBENCH),
    "workbench-steps.png": ("preview", WORKBENCH),
    "panel-picks.png": ("picks", VIEWPORT),
}
"""Those with textures are far smaller as JPEG."""

for name, (screenshot, box) in PICTURES.items():
    picture = Image.open(ROOT / "out" / "window" / f"{screenshot}.png").convert("RGB").crop(box)
    if name.endswith(".png"):
        picture = picture.quantize()
    picture.save(ROOT / "docs" / "images" / name, optimize=True, quality=75)
