"""Restyle targets after an exemplar."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from ...algorithm import ASPECTS, InputError, Mesh
from ...algorithm.measures.parameters import find_preset
from ...algorithm.pipeline.exemplars import MOST_EXEMPLARS
from ...algorithm.worker.client import core_count
from ...algorithm.worker.pool import Member
from ..baking import add_baking, atlas_size_of
from ..batch import members
from ..batch.journal import Journal
from ..batch.ledger import Ledger
from ..batch.plan import Plan, find_targets, output_paths
from ..batch.restyler import Exemplars, Loaded
from ..batch.run import Run
from ..batch.tasks import Delivery, Drawing, Model, Task, failed
from ..console import complain, progress_bar, say
from ..files import FORMATS, Saver
from ..finishes import load_material
from ..options import Hints, add_hints, add_settings, exemplar_hints, hints_of, settings_of
from ..report import listing, print_json, tally

LIST, CONTACT_SHEET = "report.txt", "contact-sheet.png"
TILE, CONTACT_TILE = 400, 200


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("exemplar", type=Path, metavar="EXEMPLAR", help="the model with the style")
    add("targets", type=Path, nargs="+", metavar="TARGET", help="models, or folders of them")
    add("-o", "--output", required=True, metavar="OUT", help="a model file, or a folder")
    add("--mix", type=Path, action="append", default=[], metavar="FILE", help="add an exemplar")
    add(
        "--take",
        type=_taken,
        action="append",
        default=[],
        metavar="ROLE=FILE",
        help=f"take a role from this exemplar and no other: {', '.join(ASPECTS)}",
    )
    add("--format", type=str.lower, choices=FORMATS, help="in a folder (default: each target's)")
    add("--parts", action="store_true", help="write named parts, not one object")
    add("--room", action="store_true", help="make the targets match each other")
    add_baking(parser)
    add("--sheet", type=Path, metavar="PNG", help="draw the exemplar, targets and results")
    add("-j", "--jobs", type=int, metavar="N", help="processes to start (default: one per core)")
    add_settings(parser)
    add_hints(parser, "each target's", exemplar=True)


def run(arguments: Namespace) -> int:
    output, ledger = Path(arguments.output), Ledger()
    plan = find_targets(arguments.targets, _exemplar_paths(arguments), output, ledger)
    tasks = _tasks(arguments, plan)
    preset = find_preset(arguments.preset)  # A bad one is refused once, not for each target.
    sheet = arguments.sheet or (output / CONTACT_SHEET if plan.of_folder else None)
    saver = Saver([*_exemplar_paths(arguments), *(each.path for each in plan.targets)])
    for _, source in arguments.finish:
        saver.inputs.update(map(Path, load_material(source)[1]))
    _check_outputs(tasks, sheet, saver)
    exemplars = {each: Loaded(each) for each in tasks[0].exemplars}
    exemplar = exemplars[tasks[0].exemplar]
    saver.inputs.update(Path(path) for each in exemplars.values() for path in each.inputs)
    journal = Journal(output, preset, ledger) if plan.of_folder else None
    if journal:
        saver.sweep(output)
    if plan.earlier_results:
        notice = f"Earlier results are not restyled again: {plan.earlier_results} left out."
        say(notice, sys.stderr if arguments.json else None)

    pool = _members(arguments.jobs, len(tasks), exemplars)
    bar = nullcontext() if isinstance(pool[0], members.Alone) else progress_bar(str(output))
    with bar as progress:
        work = Run(tasks, saver, ledger, journal, arguments.json, progress)
        done = work.complete(pool, arguments.room)
    for name, reason in plan.unread.items():
        complain(f"{name}: {reason}")
        done.append(failed(name, f"{name}: {reason}"))

    if sheet and journal:
        _sum_up(arguments, exemplar.mesh, [*map(journal.picture, tasks)], done, sheet, saver)
    elif sheet:
        sheet = _draw(arguments.exemplar.name, exemplar.mesh, done, sheet, saver)
    if arguments.json:
        print_json(str(arguments.exemplar), [each.outcome for each in done], sheet)
    return max(each.status for each in done)


def _tasks(arguments: Namespace, plan: Plan) -> list[Task]:
    targets, of_folder = plan.targets, plan.of_folder
    settings, hints = settings_of(arguments), hints_of(arguments)
    count, several = settings.alternatives, of_folder or len(targets) + len(plan.unread) > 1
    outputs = output_paths(targets, arguments.output, arguments.format, count, several)
    samples = list({each.path.suffix: each.path for each in targets}.values())
    exemplar = Model(
        str(arguments.exemplar), exemplar_hints(arguments, arguments.exemplar, samples)
    )
    mixed = _mixed(arguments, exemplar, samples)
    layout = (CONTACT_TILE, 1) if of_folder else (TILE, count)
    return [
        Task(
            exemplar,
            Model(str(target.path), hints),
            settings,
            tuple(map(str, paths)),
            hints.up_of(paths[0], samples),
            arguments.parts,
            Drawing(target.path.name, *layout) if of_folder or arguments.sheet else None,
            tuple(arguments.finish),
            arguments.keep_finish,
            arguments.keep_shape,
            mixed,
            atlas_size_of(arguments),
        )
        for target, paths in zip(targets, outputs, strict=True)
    ]


def _taken(text: str) -> tuple[Path, str]:
    """From "legs=table.glb"."""
    role, _, file = text.partition("=")
    if role.lower() not in ASPECTS or not file:
        raise ArgumentTypeError(f"write ROLE=FILE, where ROLE is one of {', '.join(ASPECTS)}")
    return Path(file), role.lower()


def _exemplar_paths(arguments: Namespace) -> list[Path]:
    return [arguments.exemplar, *arguments.mix, *(path for path, _ in arguments.take)]


def _mixed(
    arguments: Namespace, first: Model, samples: Sequence[Path]
) -> tuple[tuple[Model, str], ...]:
    """A file that is named twice is one model. What was said of the first is not said of others."""
    named = dict.fromkeys([*((path, "") for path in arguments.mix), *arguments.take])
    if len(named) >= MOST_EXEMPLARS:
        raise InputError(f"a style is made of at most {MOST_EXEMPLARS} exemplars")
    for role, count in Counter(role for _, role in named if role).items():
        if count > 1:
            raise InputError(f"--take {role} names {count} files; it can come from only one")
    models = {arguments.exemplar.resolve(): first}
    for path, _ in named:
        hints = Hints(hints_of(arguments).up_of(path, samples))
        models.setdefault(path.resolve(), Model(str(path), hints))
    return tuple((models[path.resolve()], role) for path, role in named)


def _check_outputs(tasks: Sequence[Task], sheet: Path | None, saver: Saver) -> None:
    if sheet:
        if sheet.suffix.lower() != ".png":
            raise InputError(f"{sheet}: the sheet's name must end in .png")
        saver.check(sheet)
    for task in tasks:
        for path in task.outputs:
            saver.check(Path(path))


def _members(jobs: int | None, count: int, exemplars: Exemplars) -> list[Member]:
    if jobs is not None and jobs < 0:
        raise InputError("--jobs must be 0 or more")
    if count == 1 or jobs == 0:
        return [members.Alone(exemplars)]
    return [members.new_process() for _ in range(min(jobs or core_count(), count))]


def _draw(
    title: str, exemplar: Mesh, done: Sequence[Delivery], sheet: Path, saver: Saver
) -> Path | None:
    """The sheet, unless there is nothing to put on it."""
    from ..comparison import by_target

    rows = [each.picture.tobytes() for each in done if each.picture is not None]
    if rows:
        saver.save({sheet: by_target(title, exemplar, rows, TILE)})
    return sheet if rows else None


def _sum_up(
    arguments: Namespace,
    exemplar: Mesh,
    pictures: Sequence[Path],
    done: Sequence[Delivery],
    sheet: Path,
    saver: Saver,
) -> None:
    from ..batch.contact_sheet import pages

    outcomes, path = [each.outcome for each in done], Path(arguments.output, LIST)
    saver.save({path: listing(outcomes)})
    cells = [
        at if it.status in ("changed", "unchanged") else it
        for it, at in zip(outcomes, pictures, strict=False)
    ]
    for page, data in pages(sheet, arguments.exemplar.name, exemplar, cells, CONTACT_TILE):
        saver.save({page: data})
    if not arguments.json:
        say(f"{tally(outcomes)}. See {path} and {sheet}.")
