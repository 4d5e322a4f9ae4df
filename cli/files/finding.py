"""The model files of a folder."""

import os
from pathlib import Path

from ...algorithm import InputError
from .formats import FORMATS, is_model


def model_files(folder: Path, but: Path | None = None) -> tuple[list[Path], dict[str, str]]:
    """The models in and below `folder`, and why some folders cannot be read.

    What is hidden is left out, as is the folder `but`.
    """
    if not folder.is_dir():
        raise InputError(f"{folder}: is not a folder")
    paths: list[Path] = []
    errors: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders[:] = (name for name in folders if not name.startswith("."))
        folders[:] = (
            it for it in folders if not but or Path(parent, it).resolve() != but.resolve()
        )
        paths += (Path(parent, name) for name in names if not name.startswith("."))
    models = sorted(path for path in paths if is_model(path))
    if not models and not errors:
        raise InputError(f"{folder}: has no model file (.{', .'.join(FORMATS)})")
    return models, {each.filename: f"cannot be read ({each.strerror})" for each in errors}
