"""What `pip install` gives, away from the checkout."""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

ROOT = Path(__file__).parents[1]
VERSION = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))["version"]


def run(*command, cwd):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a repository of its own, so that uncommitted work is tested too."""
    copy = tmp_path_factory.mktemp("repository")
    ignored = ("build", "dist", "out", "wheels", ".*", "*.egg-info", "__pycache__")
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*ignored), dirs_exist_ok=True)
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for arguments in (("init",), ("add", "."), ("commit", "--no-gpg-sign", "-m", "Copy")):
        run("git", *identity, *arguments, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", repository, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_module_and_preset(wheel):
    patterns = ("algorithm/**/*.py", "cli/**/*.py", "presets/*.json")
    sources = (each for pattern in patterns for each in ROOT.glob(pattern))
    expected = {f"shape_style/{each.relative_to(ROOT).as_posix()}" for each in sources}
    with ZipFile(wheel) as archive:
        assert expected - set(archive.namelist()) == set()


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_works(source, wheel, repository, tmp_path):
    """The environment starts empty, so an undeclared dependency fails here."""
    environment = tmp_path / "environment"
    scripts = Path(sysconfig.get_path("scripts", "venv", {"base": environment}))
    run(sys.executable, "-m", "venv", "--without-pip", environment, cwd=tmp_path)
    requirement = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    pip = (sys.executable, "-m", "pip", "--python", environment)
    run(*pip, "install", "--no-compile", requirement, cwd=tmp_path)
    assert run(scripts / "shape-style", "--version", cwd=tmp_path) == f"shape-style {VERSION}\n"
    if source == "git":  # Pip builds the same wheel from it, so one demo tries both.
        run(scripts / "shape-style", "demo", "-o", "demo", "--hero", "cupboard", cwd=tmp_path)
        assert {".glb", ".png"} <= {each.suffix for each in (tmp_path / "demo").rglob("*")}
        assert f"Shape Style {VERSION}".encode() in (tmp_path / "demo" / "bed.glb").read_bytes()
    shutil.rmtree(environment)


@pytest.mark.parametrize("python", ["3.11", "3.13"])
def test_a_zip_has_what_its_libraries_need_on_its_platform_but_never_numpy(python):
    tool = runpy.run_path(str(ROOT / "tools" / "build_zips.py"))
    for platform in tool["PLATFORMS"]:
        requirements = tool["locked_requirements"](tool["BUNDLED"], platform, python)
        names = {each.partition("==")[0] for each in requirements}
        assert names >= tool["BUNDLED"] and "numpy" not in names
        assert ("colorama" in names) == platform.startswith("windows")


def test_the_wheel_and_the_zips_have_the_manifests_version(wheel, tmp_path):
    assert wheel.name.startswith(f"shape_style-{VERSION}-")
    build_zip = runpy.run_path(str(ROOT / "tools" / "build_zips.py"))["build_zip"]
    build_zip.__globals__["BUNDLED"] = set()  # Nothing to download.
    path = build_zip("linux-x64", "3.11", tmp_path)
    assert path.name.startswith(f"shape_style-{VERSION}-")
    shutil.unpack_archive(path, tmp_path / "unpacked")
    said = run(sys.executable, "-m", "unpacked.cli.main", "--version", cwd=tmp_path)
    assert said == f"shape-style {VERSION}\n"
