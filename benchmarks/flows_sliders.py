"""What the sliders do to the corpus's held-out meshes, and what they cost."""

import argparse
import resource
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from shape_style.algorithm import InputError, Mesh, Overrides
from shape_style.algorithm.analysis.orientation.heading import unit_sized
from shape_style.algorithm.demo.modelling import assembled, board, mirrored
from shape_style.algorithm.geometry.material import Material
from shape_style.algorithm.geometry.mesh import join
from shape_style.algorithm.geometry.rays import Caster
from shape_style.algorithm.geometry.sampling import sample
from shape_style.algorithm.measures.soundness import body_count, footing
from shape_style.algorithm.parts.symmetry import SYMMETRIC, asymmetry
from shape_style.algorithm.pipeline.slider_results import SliderSettings
from shape_style.algorithm.pipeline.sliders import find_sliders
from shape_style.algorithm.sliders.loops import looped
from shape_style.algorithm.sliders.names import HANGING
from shape_style.algorithm.sliders.placing import Placing, place_points, shape_as
from shape_style.algorithm.sliders.teacher import Teacher
from shape_style.cli.files import read_mesh
from shape_style.training.building import oval
from shape_style.training.lessons import depth_scan
from shape_style.training.models import catalogue, name_of, real_models
from shape_style.training.objects import oddity

STEPS = np.linspace(-1, 1, 5)
LEVEL = 1e-3
"""A score that falls by less from one step to the next has not fallen."""


def harms(teacher: Teacher, moves: np.ndarray) -> dict[str, bool]:
    """Which checks hold at both ends of every slider; `moves` is (k, W, 3)."""
    mesh, surface = teacher.mesh, teacher.anatomy.survey.surface
    ends = [replace(mesh, vertices=mesh.vertices + each) for each in (*moves, *-moves)]
    spots = [sample(each, len(surface.samples)) for each in ends]
    stood, bodies = footing(mesh, surface.samples) > 0, body_count(mesh)
    found = {
        "stands": all(
            (footing(end, own) > 0 or not stood) and abs(end.bounds[0, 2]) < 0.003
            for end, own in zip(ends, spots, strict=True)
        ),
        "symmetric": all(
            asymmetry(own, axis) < SYMMETRIC for own in spots for axis in _mirror_planes(teacher)
        ),
        "no flips": not any(len(teacher.folds.flipped(each)) for each in moves),
    }
    whole = all(body_count(end) <= bodies for end in ends)
    return {**found, "all three": all(found.values()), "in one piece": whole}


def _mirror_planes(teacher: Teacher) -> list[int]:
    """Those well inside the limit. A cabinet's doors pass for its back, so front and back must
    also be alike vertex by vertex."""
    samples = teacher.anatomy.survey.surface.samples
    planes = [axis for axis in (0, 1) if asymmetry(samples, axis) < SYMMETRIC / 2]
    return [axis for axis in planes if axis == 0 or axis in teacher.images]


def responses(teacher: Teacher, moves: np.ndarray) -> dict[str, str]:
    """By slider, what its score does over the five steps."""
    anatomy, found = teacher.anatomy, {}
    for index, attribute in enumerate(anatomy.attributes):
        poses = [anatomy.survey.posed(step * moves[index]) for step in STEPS]
        rises = np.diff([attribute.score(anatomy, pose) for pose in poses])
        falls, level = rises.min() < -LEVEL, rises.sum() < LEVEL
        found[attribute.name] = "falls" if falls else "level" if level else "rises"
    return found


def quality(corpus: Path, method: str, verbose: bool) -> None:
    checks, scores, growth = defaultdict(list), defaultdict(list), []
    for row, model in zip(catalogue(corpus, True), real_models(corpus, True), strict=True):
        category = "lamp" if model.name == HANGING else model.name
        teacher = model.teacher()
        if method == "teacher":
            if found := looped(teacher):
                teacher = Teacher.over(teacher.shape, found[0], found[1].faces)
            growth.append(teacher.mesh.triangle_count / model.mesh.triangle_count)
            moves = np.concatenate([teacher.moves, teacher.size_moves])
        elif category == "furniture":
            settings = SliderSettings(category, method, Overrides("+Z", "-Y"))
            moves = find_sliders(teacher.mesh, settings).moves
        else:
            continue
        response = responses(teacher, moves)
        for name, outcome in response.items():
            scores[category, name].append(outcome)
        held = harms(teacher, moves) if category == "furniture" else {}
        for name, passed in held.items():
            checks[name].append(passed)
        faults = [n for n, ok in held.items() if not ok] + [
            n for n in response if response[n] == "falls"
        ]
        if verbose and faults:
            print(row["file"], faults)
    print(f"\n| Category | Slider ({method}) | Rises | Level | Falls |\n|---|---|---|---|---|")
    for (category, name), outcomes in scores.items():
        counts = " | ".join(str(outcomes.count(each)) for each in ("rises", "level", "falls"))
        print(f"| {category} | {name} | {counts} |")
    for name, passed in checks.items():
        print(f"Furniture, {name}: {sum(passed)} of {len(passed)} ({np.mean(passed):.1%})")
    if growth:
        print(f"Triangles with loops, times: {np.quantile(growth, [0.5, 0.9, 1]).round(2)}")


def recognition(corpus: Path) -> None:
    random = np.random.default_rng(1)
    models = [
        (read_mesh(corpus / row["file"]), name_of(row).replace(HANGING, "lamp"))
        for row in catalogue(corpus, True)
    ] + [(join(oddity(random)), "refused") for _ in range(40)]
    outcomes = defaultdict(list)
    for mesh, truth in models:
        mesh = unit_sized(mesh.bare(), np.eye(3))[0]
        inputs = {
            "mesh": (lambda *given: Placing.of(shape_as(*given)), mesh),
            "points": (place_points, sample(mesh, 4000).points),
            "scan": (place_points, depth_scan(Caster(mesh), random)),
        }
        for kind, (place, given) in inputs.items():
            try:
                found = place(given, Overrides(), None).category
            except InputError:
                found = "refused"
            outcomes[truth, kind].append(found)
    print("\n| Is | Given as | Models | Right | Refused |\n|---|---|---|---|---|")
    for (truth, kind), found in outcomes.items():
        print(
            f"| {truth} | {kind} | {len(found)} | {found.count(truth)} | {found.count('refused')} |"
        )


def dense_table() -> Mesh:
    """A table on four leaning, turned legs, with 100,000 vertices."""
    heights = np.linspace(0, 0.7, 250)
    path = np.c_[0.55 - 0.1 * heights, 0.35 - 0.1 * heights, heights]
    rings = (0.03 + 0.006 * np.sin(40 * heights))[:, None, None] * np.c_[
        oval(2, 100), np.zeros(100)
    ]
    grid = np.arange(250 * 100).reshape(250, 100)
    beside = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], beside[:-1], beside[1:], grid[1:]], axis=-1).reshape(-1, 4)
    leg = Mesh.from_faces((path[:, None] + rings).reshape(-1, 3), quads.tolist())
    return assembled([mirrored(leg, "xy"), board((-0.6, -0.4, 0.7), (0.6, 0.4, 0.74), Material())])


def cost() -> None:
    mesh = dense_table().bare()
    for title, model in (("mesh", mesh), ("points", sample(mesh, 100_000).points)):
        start = time.process_time()
        count = find_sliders(model, SliderSettings(loops=True)).moves.shape[1]
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{title}, {count:,} vertices: {seconds:.2f} s of CPU, {peak:.0f} MB at most")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("teacher", "network", "recognition", "cost"))
    parser.add_argument("corpus", type=Path, nargs="?", default=Path("../shared/corpus"))
    parser.add_argument("--verbose", action="store_true", help="name each failure")
    arguments = parser.parse_args()
    if arguments.what == "cost":
        cost()
    elif arguments.what == "recognition":
        recognition(arguments.corpus)
    else:
        quality(arguments.corpus, arguments.what, arguments.verbose)
