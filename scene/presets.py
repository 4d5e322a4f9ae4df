"""The presets to choose from: the shipped ones, and the user's.

A choice is "AUTOMATIC", "shipped:NAME" or "user:NAME". Only the worker reads the numbers.
"""

import json
import re
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path
from urllib.parse import unquote

from bpy.types import Context, PropertyGroup

from ..algorithm.worker.client import PACKAGE_FOLDER
from .folders import presets_folder, user_folder

AUTOMATIC = "AUTOMATIC"
LONGEST_NAME = 64
KINDS = {
    "table": "Table",
    "chair": "Chair",
    "sofa": "Sofa",
    "cabinet": "Cabinet",
    "bed": "Bed",
    "standing": "Standing Lamp",
    "ceiling": "Ceiling Lamp",
    "wall": "Wall Lamp",
    "cutlery": "Cutlery",
    "vessel": "Vessel",
    "other": "Other",
    "car": "Car",
    "shoe": "Shoe",
    "airplane": "Airplane",
}
"""A choice among these is saved by its place, so new ones go last."""
# What some system forbids in a file's name, or would read as a path or a device.
UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*%]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)\b).', re.I)

Item = tuple[str, str, str, str, int]


def path_of(name: str) -> Path:
    stem = UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name)
    return presets_folder() / f"{stem}.json"


def save(name: str, text: str) -> str:
    """Never replaces a preset. Returns the name, with a number if it was taken."""
    path_of(name).parent.mkdir(parents=True, exist_ok=True)
    for number in count(1):
        free = name if number == 1 else f"{name} {number}"
        try:
            with path_of(free).open("x", encoding="utf-8") as file:
                file.write(text)
        except FileExistsError:
            continue
        break
    return free


def move_out_of_the_extension() -> None:
    """Earlier releases kept presets where uninstalling deletes them."""
    for name, path in _files_in(user_folder("presets")).items():
        # One that cannot be moved stays in the list, and is tried again at the next start.
        with suppress(OSError, UnicodeError):
            text = path.read_text("utf-8")
            if not (path_of(name).exists() and path_of(name).read_text("utf-8") == text):
                save(name, text)
            path.unlink()


def for_worker(choice: str) -> str | None:
    """What `Settings.preset` takes."""
    origin, _, name = choice.partition(":")
    if origin == "user":
        return str(_user_files().get(name) or path_of(name))
    return name or None


def kind_label(kind: str) -> str:
    """Also of a class that can be found, but not chosen."""
    return KINDS.get(kind, kind.title())


def label(choice: str) -> str:
    origin, _, name = choice.partition(":")
    if origin == "user":
        return name
    return " and ".join(map(kind_label, (name or origin).split("+")))


def menu_items(settings: PropertyGroup, _context: Context | None) -> list[Item]:
    return _items(tuple(_user_files()), settings.preset_id)


def chosen_number(settings: PropertyGroup) -> int:
    return next(item[-1] for item in menu_items(settings, None) if item[0] == settings.preset_id)


def choose_number(settings: PropertyGroup, number: int) -> None:
    settings.preset_id = menu_items(settings, None)[number][0]


def _user_files() -> dict[str, Path]:
    return _files_in(user_folder("presets")) | _files_in(presets_folder())


def _files_in(folder: Path) -> dict[str, Path]:
    return {unquote(path.stem): path for path in sorted(folder.glob("*.json"))}


@cache  # Blender keeps no copy of the items' text.
def _items(user_names: tuple[str, ...], chosen: str) -> list[Item]:
    learned = json.loads((PACKAGE_FOLDER / "presets" / "learned.json").read_bytes())
    forced = "Use this shipped measure, whatever the models' shapes", "NONE"
    choices = {
        AUTOMATIC: ("Choose a shipped measure from the models' shapes", "NONE"),
        **{f"user:{name}": ("A preset of your own", "USER") for name in user_names},
        **{f"shipped:{scope}": forced for scope in learned["compatibility"]},
        "shipped:untrained": ("The plain values that learning starts from", "NONE"),
    }
    items = [(each, label(each), *rest) for each, rest in choices.items()]
    if chosen not in choices:
        items.append((chosen, f"{label(chosen)} (missing)", "Not on this computer", "ERROR"))
    return [(*item, number) for number, item in enumerate(items)]  # type: ignore[misc]
