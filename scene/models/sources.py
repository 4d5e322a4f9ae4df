"""Where Pick Target looks. Each function raises `InputError`, saying what the user must do."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import bpy
from bpy.types import Collection, Context, Object

from ...algorithm import InputError
from .selection import exemplar_of, models_in, selected_models


@dataclass(frozen=True)
class Source:
    """Either `objects`, by `session_uid` and name, or a `folder`."""

    name: str
    objects: tuple[tuple[int, str], ...] = ()
    folder: Path | None = None
    assets_only: bool = False


def from_panel(context: Context) -> Source:
    settings = context.scene.shape_style
    match settings.pick_source:
        case "COLLECTION":
            return from_collection(context, settings.pick_collection)
        case "FOLDER":
            return from_folder(settings.pick_folder)
        case "ASSET_LIBRARY":
            return from_asset_library(context, settings.pick_library)
    objects = _other_than_exemplar(context, selected_models(context))
    if not objects:
        raise InputError("Select the models to rank, then Shift-click the exemplar")
    return Source("The selection", objects)


def from_collection(context: Context, collection: Collection | None) -> Source:
    if collection is None:
        raise InputError("Choose a collection")
    objects = _other_than_exemplar(context, models_in(collection, context.scene))
    if not objects:
        raise InputError(f"{collection.name} has no model other than the exemplar")
    return Source(collection.name, objects)


def from_folder(path: str) -> Source:
    if not path:
        raise InputError("Choose a folder")
    folder = Path(bpy.path.abspath(path)).expanduser().absolute()
    return Source(folder.name or path, folder=folder)


def from_asset_library(context: Context, name: str) -> Source:
    libraries = context.preferences.filepaths.asset_libraries
    if name not in libraries:
        missing = f"There is no asset library named {name}" if name else "Choose an asset library"
        raise InputError(f"{missing}. They are set up in Preferences > File Paths")
    return Source(name, folder=from_folder(libraries[name].path).folder, assets_only=True)


def _other_than_exemplar(context: Context, models: Iterable[Object]) -> tuple[tuple[int, str], ...]:
    exemplar = exemplar_of(context)
    return tuple((each.session_uid, each.name) for each in models if each != exemplar)
