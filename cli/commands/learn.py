"""Learn a preset from coordinated sets of models."""

import json
import os
import shlex
import subprocess
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ...algorithm import InputError, Mesh
from ...algorithm.measures.parameters import GENERAL, preset_text
from ..batch.ledger import EditedError, Ledger
from ..catalogue import CATALOGUE, Member, find_sets
from ..console import NAME, about, complain, progress_bar, say
from ..files import Saver, read_mesh


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help=f"has a subfolder per set, or a {CATALOGUE}")
    add("-o", "--output", type=Path, required=True, metavar="PRESET", help="the file to write")
    add("--up", type=str.lower, choices=("y", "z"), help="the models' up axis (default: by format)")


def run(arguments: Namespace) -> int:
    from ...algorithm.pipeline.learning import learn

    folder, output = arguments.folder, arguments.output
    sets, skipped = find_sets(folder)
    members = [each for some in sets.values() for each in some]
    saver = Saver([folder / CATALOGUE, *map(Path, skipped), *(each.path for each in members)])
    saver.check(output)
    ledger = Ledger()
    if ledger.is_edited(output):
        raise EditedError(output)
    try:
        meshes = _read(sets, arguments.up, saver, skipped)

        def skip(name: str, place: int, reason: str) -> None:
            skipped[str([*meshes[name]][place].path)] = reason

        with about(folder), progress_bar(str(folder)) as progress:
            models = {name: [*some.values()] for name, some in meshes.items()}
            preset = learn(
                models,
                name=output.stem,
                command=_command(arguments),
                skipped=skip,
                progress=progress,
            )
    finally:
        for path, reason in skipped.items():
            complain(f"skipped {path}: {reason}")

    credits = {each.credit for each in members if each.credit and str(each.path) not in skipped}
    text = preset_text(replace(preset, credits=tuple(sorted(credits))))
    ledger.save(saver, {output: text.encode()}, [output])
    if arguments.json:
        report = {
            "preset": str(output),
            "note": preset.note,
            "kernels": [GENERAL, *preset.special],
            "skipped": [{"model": path, "reason": reason} for path, reason in skipped.items()],
        }
        print(json.dumps(report, indent=2))
    else:
        say(f"{output}: {preset.note}")
    return 0


def _read(
    sets: dict[str, list[Member]], up: str | None, saver: Saver, skipped: dict[str, str]
) -> dict[str, dict[Member, Mesh]]:
    """Each set's readable models; the others are added to `skipped`."""
    meshes: dict[str, dict[Member, Mesh]] = {name: {} for name in sets}
    with progress_bar("Reading") as progress:
        for done, (name, members) in enumerate(sets.items()):
            if progress:
                progress(name, done / len(sets))
            for each in members:
                try:
                    meshes[name][each] = _untextured(read_mesh(each.path, up, saver.inputs))
                except InputError as error:
                    skipped[str(each.path)] = str(error).removeprefix(f"{each.path}: ")
    return meshes


def _untextured(mesh: Mesh) -> Mesh:
    """A library's textures would not fit in memory together."""
    return Mesh(mesh.vertices, mesh.corners, mesh.face_sizes, 0 * mesh.face_materials)


def _command(arguments: Namespace) -> str:
    up = ["--up", arguments.up] if arguments.up else []
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join([NAME, "learn", str(arguments.folder), "-o", str(arguments.output), *up])
