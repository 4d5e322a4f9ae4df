"""The version is written once, in the manifest, because Blender reads it nowhere else."""

import tomllib
from pathlib import Path

_MANIFEST = Path(__file__).with_name("blender_manifest.toml")
VERSION: str = tomllib.loads(_MANIFEST.read_text("utf-8"))["version"]
