"""How well the analysis knows the parts of the model-labelled models, also when they are turned."""

import argparse
import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.spatial import cKDTree
from shape_style.algorithm.analysis.mended import Mended
from shape_style.algorithm.analysis.orientation.heading import (
    QUARTER,
    UPRIGHT,
    about_z,
    unit_sizing,
)
from shape_style.algorithm.geometry.arrays import Floats, Ints, marked
from shape_style.algorithm.parts.frame import HELD
from shape_style.algorithm.parts.labeller import WEIGHTS, Labeller, load_labeller
from shape_style.algorithm.parts.roles import ROLES, unpack
from shape_style.algorithm.parts.shape import Shape, find_shape
from shape_style.algorithm.sliders.names import PARTLESS
from shape_style.benchmarks.invariance import MOST_APART, placement, share_apart
from shape_style.training.parts.corpus import labelled, source_of
from shape_style.training.parts.examples import located
from shape_style.training.parts.labels import SECOND_LABELS, Labelled, read_rows

MOSTLY = 0.9
FURNITURE = ("table", "chair", "sofa", "cabinet", "bed")
LAMPS = ("standing", "ceiling", "wall")
POSES = {
    "Furniture turned a quarter": (about_z(QUARTER), FURNITURE),
    "Furniture and lamps laid on their backs": (UPRIGHT["-Y"], FURNITURE + LAMPS),
}


@dataclass(frozen=True, eq=False)
class Trial:
    """A labelled model, and its analysis."""

    model: Labelled
    shape: Shape

    @cached_property
    def visible(self) -> Floats:
        """(n,) each labelled point's share of what is seen, whatever the analysis makes of it."""
        mesh = self.model.mesh
        seen = located(self.model, Mended.of(mesh, unit_sizing(mesh, np.eye(3))))[1]
        return seen / seen.sum()

    def confusion(self, roles: Ints) -> Floats:
        """(labelled, found) shares of the visible area, if the labelled points have `roles`."""
        pairs = unpack(self.model.labels)[0] * len(ROLES) + roles
        return np.bincount(pairs, self.visible, len(ROLES) ** 2).reshape(len(ROLES), -1)

    def found_roles(self) -> Ints:
        """(n,) the role of the part at each labelled point."""
        shape = self.shape
        shadows = marked(shape.shadows, shape.source.face_count)
        lamp = shape.frame.category == "lamp"
        mended = Mended.of(shape.source, shape.frame.matrix, lamp, ~shadows)
        if not np.allclose(mended.surface.samples.points, shape.surface.samples.points):
            raise RuntimeError("the analysis no longer mends a model as this benchmark does")
        roles = shape.anatomy.roles[located(self.model, mended)[0]]
        return np.where(shadows[self.model.points.faces], ROLES.index("shadow"), roles)

    @property
    def is_upright(self) -> bool:
        turn = HELD.get(self.shape.frame.kind, np.eye(3)).T @ self.shape.frame.matrix[:3, :3]
        return bool(turn[2, 2] * self.shape.unit > MOSTLY)


def same_reading(one: Shape, other: Shape) -> bool:
    """Whether two analyses agree in their canonical frames, as a symmetric model's turns do."""
    if one.frame.kind != other.frame.kind or share_apart(one.mesh, other.mesh) > MOST_APART:
        return False
    ours, theirs = (
        np.hstack([each.points, 0.02 * each.normals])
        for each in (one.surface.samples, other.surface.samples)
    )
    same = one.anatomy.roles == other.anatomy.roles[cKDTree(theirs).query(ours)[1]]
    return bool(np.average(same, weights=one.surface.seen * one.surface.samples.areas) >= MOSTLY)


class Figures:
    """Every model counts alike, whatever its size. Cars, shoes and airplanes have no roles."""

    def __init__(self, labeller: Labeller, poses: bool) -> None:
        self.labeller, self.poses = labeller, POSES if poses else {}
        self.confusions: list[Floats] = []
        self.agreements: list[float] = []
        self.seconds: list[float] = []
        self.size_errors: list[float] = []
        self.asked: Counter[str] = Counter()
        self.right: Counter[str] = Counter()

    def add(self, model: Labelled, second: Labelled | None) -> list[str]:
        """Returns what the analysis got wrong."""
        start = time.process_time()
        shape = find_shape(model.mesh, None, self.labeller)
        self.seconds.append(time.process_time() - start)
        trial, kind = Trial(model, shape), shape.frame.kind
        checks = {"Kind": kind == model.kind, "Left upright": trial.is_upright}
        if model.in_meters:
            self.size_errors.append(abs(np.log(shape.unit * shape.meter)))
        if model.kind not in PARTLESS:
            self.confusions.append(trial.confusion(trial.found_roles()))
            checks[f"Roles on {MOSTLY:.0%} of the model"] = self.confusions[-1].trace() >= MOSTLY
            if second:
                self.agreements.append(trial.confusion(unpack(second.labels)[0]).trace())
        for name, (turn, kinds) in self.poses.items():
            if model.kind in kinds:
                other = find_shape(model.mesh.transformed(placement(turn)), None, self.labeller)
                checks[name] = same_reading(shape, other)
        self.asked.update(list(checks))
        self.right.update(name for name, passed in checks.items() if passed)
        wrong = [name for name, passed in checks.items() if not passed]
        return [f"{model.kind} read as {kind}" if each == "Kind" else each for each in wrong]

    def report(self) -> None:
        print("| Right | Models | Share |\n|---|---|---|")
        if self.confusions:
            share = np.mean(self.confusions, axis=0).trace()
            print(f"| Roles, by visible area | {len(self.confusions)} | {share:.1%} |")
        for name, count in self.asked.items():
            print(f"| {name} | {count} | {self.right[name] / count:.1%} |")
        if self.confusions:
            self._report_roles()
        print(f"\nAnalysis takes a median of {np.median(self.seconds):.2f} s of CPU.")
        if self.size_errors:
            usual, rare = np.exp(np.quantile(self.size_errors, (0.5, 0.9)))
            print(
                f"The learned size is off by a median factor of {usual:.2f}, and by under"
                f" {rare:.2f} for nine in ten, of {len(self.size_errors)} models in real sizes."
            )
        if self.agreements:
            print(
                f"Two independent labellings agree on {np.mean(self.agreements):.1%} of the visible"
                f" area of {len(self.agreements)} models, and on {MOSTLY:.0%} of it for"
                f" {np.greater_equal(self.agreements, MOSTLY).sum()} of them."
            )

    def _report_roles(self) -> None:
        table = np.mean(self.confusions, axis=0)
        models = (np.sum(self.confusions, axis=2) > 0).sum(axis=0)
        print("\n| Role | Models | Visible area | Precision | Recall |\n|---|---|---|---|---|")
        for index, role in enumerate(ROLES):
            wholes = table[:, index].sum(), table[index].sum()
            shares = (f"{table[index, index] / each:.1%}" if each else "-" for each in wholes)
            if any(wholes):
                print(f"| {role} | {models[index]} | {wholes[1]:.1%} | {' | '.join(shares)} |")


def main() -> None:
    rows = read_rows()
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, help="a folder of models with a catalogue.csv")
    add("--weights", type=Path, default=WEIGHTS, help="of a labeller that never saw the sources")
    sources = sorted(set(map(source_of, rows)))
    add("--sources", nargs="+", required=True, choices=sources, metavar="SOURCE")
    add("--every", type=int, default=1, help="take every so many models")
    add("--no-poses", action="store_true", help="turn no model, which is three times as quick")
    add("--verbose", action="store_true", help="name each mistake")
    options = parser.parse_args()
    seconds = {row.file: row for row in read_rows(SECOND_LABELS)}
    figures = Figures(load_labeller(options.weights), not options.no_poses)
    for row in [row for row in rows if source_of(row) in options.sources][:: options.every]:
        second = labelled(options.corpus, seconds[row.file]) if row.file in seconds else None
        wrong = figures.add(labelled(options.corpus, row), second)
        if wrong and options.verbose:
            print(f"{row.file}: {'; '.join(wrong)}", flush=True)
    figures.report()


if __name__ == "__main__":
    main()
