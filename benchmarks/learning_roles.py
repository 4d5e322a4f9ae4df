"""Role queries: does the most compatible element of another class's model do the same job?

learning_roles.csv is model-labelled from pictures. Each row is a box, in shares of the model's
bounds with Z up and the front at y = 0; a point has the role of the first box that holds it.
"""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path

import numpy as np
from shape_style.algorithm import Shape, analyze
from shape_style.algorithm.geometry.arrays import Floats
from shape_style.algorithm.measures.compatibility import similarities, to_distance
from shape_style.algorithm.measures.parameters import KernelParameters
from shape_style.algorithm.parts.frame import Frame
from shape_style.cli.files import read_mesh

LABELS = Path(__file__).with_suffix(".csv")
PURE = 0.8
"""The share of an element that must have one role for it to be asked about."""
WHOLE = 0.5
"""The intersection over union from which a symmetry group is a labelled part."""
COARSE = {"armchair": "chair", "coffee_table": "table", "desk": "table"}

Row = dict[str, str]
KernelChoice = Callable[[Frame, Frame], KernelParameters]


@dataclass(frozen=True, eq=False)
class Labelled:
    """`sample_roles` (n,) names the role of each of the shape's samples."""

    row: Row
    half: str
    shape: Shape
    sample_roles: np.ndarray

    @cached_property
    def roles(self) -> list[tuple[str, float]]:
        """Each element's commonest role by area, and the share that has it."""
        names, numbers = np.unique(self.sample_roles, return_inverse=True)
        areas = self.shape.surface.samples.areas
        totals = [np.bincount(numbers[e.mask], areas[e.mask]) for e in self.shape.elements]
        return [(str(names[each.argmax()]), each.max() / each.sum()) for each in totals]

    @cached_property
    def pure_groups(self) -> list[tuple[str, list[int]]]:
        """The role and members of each symmetry group that has one role."""
        groups = map(self.shape.members, np.unique(self.shape.groups))
        return [(self.roles[g[0]][0], g) for g in groups if self.roles[g[0]][1] >= PURE]

    @cached_property
    def whole_parts(self) -> list[tuple[str, list[int]]]:
        """Per role, the group that is most nearly all of what is seen of it."""
        visible = self.shape.surface.samples.areas * (self.shape.surface.seen > 0)
        scored = []
        for role, members in self.pure_groups:
            group = np.any([self.shape.elements[each].mask for each in members], axis=0)
            part = self.sample_roles == role
            scored.append(((group & part) @ visible / ((group | part) @ visible), role, members))
        return [
            *{role: members for score, role, members in sorted(scored) if score > WHOLE}.items()
        ]


def read_labelled(corpus: Path, catalogue: Sequence[Row]) -> list[Labelled]:
    boxes = defaultdict(list)
    with LABELS.open(encoding="utf-8") as file:
        for box in csv.DictReader(file):
            boxes[box["file"]].append(box)
    return [_label(corpus, row, boxes[row["file"]]) for row in catalogue if row["file"] in boxes]


def _label(corpus: Path, row: Row, boxes: list[Row]) -> Labelled:
    mesh = read_mesh(corpus / row["file"]).bare()
    shape = analyze(mesh)
    back = np.linalg.inv(shape.frame.matrix)
    points = shape.surface.samples.points @ back[:3, :3].T + back[:3, 3]
    points = ((points - mesh.bounds[0]) / np.ptp(mesh.bounds, axis=0)).clip(0, 1)
    low, high = (np.array([[b[a + end] for a in "xyz"] for b in boxes], float) for end in "01")
    first = ((points[:, None] >= low) & (points[:, None] <= high)).all(axis=2).argmax(axis=1)
    return Labelled(row, boxes[0]["half"], shape, np.array([box["role"] for box in boxes])[first])


def answers(models: Sequence[Labelled], choose: KernelChoice) -> Iterator[tuple[str, bool]]:
    """The name of a figure and one case for it, over all pairs of different classes."""
    for one, other in permutations(models, 2):
        classes = {COARSE.get(each.row["class"], each.row["class"]) for each in (one, other)}
        if one.row["category"] == other.row["category"] and len(classes) == 2:
            kernel = choose(one.shape.frame, other.shape.frame)
            distances = to_distance(similarities(one.shape.graph, other.shape.graph, kernel))
            yield from _answers(one, other, distances / kernel.element_threshold)


def _answers(one: Labelled, other: Labelled, distances: Floats) -> Iterator[tuple[str, bool]]:
    """A role is asked about only if `other` has it too. `distances` are in thresholds."""
    roles = np.array([role for role, _ in other.roles])
    for role, members in one.pure_groups:
        if role in dict(other.pure_groups):
            yield "right role, any element", roles[distances[members].min(axis=0).argmin()] == role
    for role, members in one.whole_parts:
        nearest = distances[members].min(axis=0)
        if role in dict(other.whole_parts):
            yield "right role, whole parts", roles[nearest.argmin()] == role
        for their_role, theirs in other.whole_parts:
            kin = "same" if their_role == role else "another"
            yield f"admitted, {kin} role", nearest[theirs].min() < 1
