"""Runs pytest under Wine, on the Windows zip's code and wheels: `windows_tests.py ARGUMENT...`.

Windows' Python comes from conda-forge. It and Wine's own files are kept in build/windows.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT
from zipfile import ZipFile

from build_zips import ROOT, build_zip, fetch_wheels

PLATFORM, PYTHON = "windows-x64", "3.11"
NOT_BUNDLED = {"hypothesis", "numpy", "pytest", "trimesh"}
"""What Blender has itself, and what only the tests or the command without Blender need."""
HOME = ROOT / "build" / "windows"
INTERPRETER, PREFIX, SITE = HOME / "python", HOME / "wine", HOME / "site"


def as_windows(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


ENVIRONMENT = {
    **os.environ,
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No offers to install .NET or a browser, no debugger on a crash, and Python's own C runtime.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=;ucrtbase=n,b",
    "WINEPATH": ";".join(map(as_windows, (INTERPRETER, INTERPRETER / "Library" / "bin"))),
    "PYTHONPATH": as_windows(SITE),
}


def set_up() -> None:
    done = HOME / "ready"
    if done.exists():
        return
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(INTERPRETER)]
    source = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([*create, *source, f"python={PYTHON}"], check=True)
    for command in (["wineboot", "--init"], ["winecfg", "-v", "win10"]):
        subprocess.run(["wine", *command], env=ENVIRONMENT, check=True)
    done.touch()


def install() -> None:
    """Unpacks the zip and its wheels, as Blender does."""
    if SITE.exists():
        shutil.rmtree(SITE)
    package = SITE / "shape_style"
    with ZipFile(build_zip(PLATFORM, PYTHON, HOME)) as archive:
        archive.extractall(package)
    for name in ("benchmarks", "training"):  # Tests use their models.
        shutil.copytree(ROOT / name, package / name)
    for wheel in (*package.glob("wheels/*.whl"), *fetch_wheels(NOT_BUNDLED, PLATFORM, PYTHON)):
        with ZipFile(wheel) as archive:
            archive.extractall(SITE)


def main() -> int:
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first")
    set_up()
    install()
    pytest = ["wine", str(INTERPRETER / "python.exe"), "-P", "-m", "pytest", *sys.argv[1:]]
    # Under Wine, Python cannot start with its output sent to a file. A pipe always works.
    with subprocess.Popen(
        pytest, cwd=ROOT, env=ENVIRONMENT, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, bufsize=0
    ) as process:
        assert process.stdout
        while output := process.stdout.read(4096):
            os.write(sys.stdout.fileno(), output)
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
