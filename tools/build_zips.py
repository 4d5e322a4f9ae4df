"""Builds the extension's zips into dist/, with the wheels that uv.lock names.

There is one zip per platform and Python: with the wheels for both Pythons, a zip would be over
the 100 MB that extensions.blender.org accepts.
"""

import argparse
import json
import subprocess
import sys
import tomllib
from collections.abc import Collection
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from packaging.markers import Marker

ROOT = Path(__file__).parents[1]
SOURCES = [
    "__init__.py",
    "version.py",
    "LICENSE",
    "algorithm/**/*.py",
    "cli/**/*.py",
    "headless/**/*.py",
    "operators/**/*.py",
    "panels/**/*.py",
    "scene/**/*.py",
    "presets/**/*.*",
]
# Never NumPy: Blender has its own, and another would break other add-ons.
BUNDLED = {"embreex", "fast-simplification", "mapbox-earcut", "networkx", "scipy"}
BUNDLED |= {"pillow", "platformdirs", "plyfile", "tqdm"}  # For the commands in a headless Blender.
# Blender's name for a platform, and the newest wheel tags that will do there.
PLATFORMS = {
    "linux-x64": ["manylinux_2_28_x86_64", "manylinux2014_x86_64"],
    "windows-x64": ["win_amd64"],
    "macos-arm64": ["macosx_13_0_arm64"],
    "macos-x64": ["macosx_13_0_x86_64"],
}
SYSTEMS = {"linux": "linux", "windows": "win32", "macos": "darwin"}
# Each Python, the official Blenders that have it, and what that adds to the manifest.
# Linux distributions build older Blenders with Python 3.13 too, so that zip admits them.
PYTHONS = {
    "3.11": ("4.2-5.0", {"blender_version_max": "5.1.0"}),
    "3.13": ("5.1-5.2", {}),
}


def locked_requirements(names: Collection[str], platform: str, python: str) -> set[str]:
    """`name==version` of the libraries, and of all but NumPy that they need on this platform."""
    system = SYSTEMS[platform.partition("-")[0]]
    environment = {"python_full_version": f"{python}.0", "sys_platform": system}

    def applies(marker: str | None) -> bool:
        return marker is None or Marker(marker).evaluate(environment)

    locked = {
        package["name"]: package
        for package in tomllib.loads((ROOT / "uv.lock").read_text("utf-8"))["package"]
        if any(map(applies, package.get("resolution-markers", [None])))
    }
    wanted = list(names)
    for name in wanted:
        needs = locked[name].get("dependencies", [])
        wanted += {it["name"] for it in needs if applies(it.get("marker"))} - {"numpy", *wanted}
    return {f"{name}=={locked[name]['version']}" for name in wanted}


def fetch_wheels(names: Collection[str], platform: str, python: str) -> list[Path]:
    """Downloads each once, into wheels/."""
    folder = ROOT / "wheels" / f"{platform}-{python}"
    patterns = {
        each: each.replace("-", "_").replace("==", "-") + "-*.whl"
        for each in sorted(locked_requirements(names, platform, python))
    }
    if missing := [each for each, pattern in patterns.items() if not any(folder.glob(pattern))]:
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps"]
        tags = [f"--platform={tag}" for tag in PLATFORMS[platform]]
        options = [f"--python-version={python}", *tags, f"--dest={folder}"]
        subprocess.run([*download, *options, *missing], check=True)
    return [next(folder.glob(pattern)) for pattern in patterns.values()]


def build_zip(platform: str, python: str, folder: Path) -> Path:
    blenders, limits = PYTHONS[python]
    wheels = {f"wheels/{wheel.name}": wheel for wheel in fetch_wheels(BUNDLED, platform, python)}
    manifest = (ROOT / "blender_manifest.toml").read_text("utf-8")
    added = {**limits, "platforms": [platform], "wheels": [f"./{name}" for name in wheels]}
    manifest += "".join(f"{key} = {json.dumps(value)}\n" for key, value in added.items())
    version = tomllib.loads(manifest)["version"]
    path = folder / f"shape_style-{version}-{platform}-blender-{blenders}.zip"
    with ZipFile(path, "w") as archive:
        archive.writestr("blender_manifest.toml", manifest)
        for source in sorted(each for pattern in SOURCES for each in ROOT.glob(pattern)):
            archive.write(source, source.relative_to(ROOT), ZIP_DEFLATED)
        for name, wheel in wheels.items():
            archive.write(wheel, name)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--here", action="store_true", help="only this operating system's")
    here = parser.parse_args().here
    folder = ROOT / "dist"
    folder.mkdir(exist_ok=True)
    for platform in PLATFORMS:
        if here and SYSTEMS[platform.partition("-")[0]] != sys.platform:
            continue
        for stale in folder.glob(f"shape_style-*-{platform}-blender-*.zip"):
            stale.unlink()
        for python in PYTHONS:
            if (platform, python) == ("macos-x64", "3.13"):
                continue  # The last Blender for Intel Macs is 4.5.
            path = build_zip(platform, python, folder)
            print(f"{path.relative_to(ROOT)}  {path.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
