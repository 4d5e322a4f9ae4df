"""Crops the window tour's screenshots into the manual's pictures."""

from pathlib import Path

from PIL import Image

ROOT = Path(__file__).parents[2]
VIEWPORT = 0, 80, 1500, 876
WORKBENCH = 250, 80, 1500, 876
PICTURES = {
    "panel": ("alternatives", VIEWPORT),
    "panel-side-by-side": ("side_by_side", VIEWPORT),
    "panel-settings": ("settings", (1210, 80, 1500, 848)),
    "panel-finishes": ("finishes", (1210, 270, 1500, 532)),
    "workbench-parts": ("parts", WORKBENCH),
    "workbench-heatmap": ("heatmap", WORKBENCH),
    "workbench-steps": ("preview", WORKBENCH),
    "panel-picks": ("picks", VIEWPORT),
}

for name, (screenshot, box) in PICTURES.items():
    picture = Image.open(ROOT / "out" / "window" / f"{screenshot}.png").convert("RGB")
    picture.crop(box).quantize().save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)
