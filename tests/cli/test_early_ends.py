"""Ctrl-C, a full disk and a broken library each end a command with one line."""

import errno
import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest
from shape_style.algorithm import InputError
from shape_style.cli.files import write_mesh
from shape_style.cli.main import COMMANDS

START = [sys.executable, "-m", "shape_style.cli.main"]
FOLDER_RUN = ["transfer", "chair.glb", "in", "-o", "out"]
needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and limits")


@pytest.fixture(autouse=True)
def models(box, in_empty_folder):
    for name in ("chair.glb", "in/a.glb", "in/b.glb", "in/c.glb"):
        write_mesh(box, name)


@pytest.fixture(autouse=True)
def in_foreground():
    """Tests that a shell runs in the background ignore Ctrl-C, as does what they start."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.fixture
def library(tmp_path):
    """Puts some code in a library's place, for the processes that get the returned environment."""

    def replace(name, code):
        (tmp_path / f"{name}.py").write_text(code)
        folders = [str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])]
        return {**os.environ, "PYTHONPATH": os.pathsep.join(folders)}

    return replace


def ending(*words, **options):
    done = subprocess.run([*START, *words], stderr=subprocess.PIPE, text=True, **options)
    return done.returncode, done.stderr.splitlines()


@pytest.mark.parametrize("command", COMMANDS)
def test_ctrl_c_while_a_command_loads(library, command):
    disguised = (
        "import signal\n"
        "try: signal.raise_signal(signal.SIGINT)\n"
        "except KeyboardInterrupt: raise ImportError('initialization failed')"
    )
    assert ending(command, env=library("numpy", disguised)) == (130, ["shape-style: interrupted"])


def test_ctrl_c_ends_a_run_though_it_was_taken_for_a_bad_model(run, stand_in, monkeypatch):
    def disguising(*_):
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:
            raise InputError("Blender cannot read it") from None

    monkeypatch.setattr("shape_style.algorithm.transfer", disguising)
    done = run(*FOLDER_RUN)
    assert (done.status, done.errors) == (130, ["shape-style: interrupted"])


@needs_posix
def test_ctrl_c_while_the_processes_start(library, tmp_path):
    # A terminal sends it to them all. Only they load SciPy.
    environment = library(
        "scipy", "import os, signal, time; os.killpg(0, signal.SIGINT); time.sleep(60)"
    )
    options = {"env": environment | {"TMPDIR": str(tmp_path)}, "start_new_session": True}
    assert ending(*FOLDER_RUN, "-j", "1", **options) == (130, ["shape-style: interrupted"])
    assert not list(tmp_path.glob("shape_style_*"))


def test_a_full_disk_ends_a_folder_run(run, stand_in, monkeypatch):
    full = OSError(errno.ENOSPC, "No space left on device")
    monkeypatch.setattr(Path, "write_bytes", Mock(side_effect=full))
    done = run(*FOLDER_RUN)
    assert (done.status, len(done.errors), len(stand_in.settings)) == (2, 1, 1)
    assert "a.glb: cannot be written (No space left on device)" in done.errors[0]


@needs_posix
@pytest.mark.parametrize("room", [100, 5000], ids=["for a request", "for a reply"])
def test_no_room_for_messages(room):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    status, errors = ending(*FOLDER_RUN, "-j", "1", preexec_fn=limit, env=environment)
    assert (status, len(errors)) == (2, 1)
    assert "no space left for temporary files in" in errors[0]


@pytest.mark.skipif(not Path("/dev/full").exists() or os.name != "posix", reason="needs /dev/full")
def test_no_room_for_the_report():
    with Path("/dev/full").open("w") as full:
        status, errors = ending("segment", "chair.glb", "--json", stdout=full)
    assert (status, len(errors)) == (2, 1)


@pytest.mark.parametrize("jobs", ["0", "2"])
def test_a_library_that_cannot_be_loaded_is_named_once(library, jobs):
    environment = library("scipy", "raise ImportError('DLL load failed')")
    line = "shape-style: the library scipy cannot be loaded (ImportError: DLL load failed)"
    assert ending(*FOLDER_RUN, "-j", jobs, env=environment) == (2, [line])
