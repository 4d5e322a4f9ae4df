"""What the workbench shows. Positions are in the coordinates of the mesh that was analysed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...assembly.adjusting.adjustment import Adjustment
from ...geometry.arrays import Bools, Floats, Ints, sum_by
from ...geometry.mesh import Mesh
from ...parts.aspects import ASPECTS
from ...parts.roles import ROLES
from ..portable import portable
from .marks import Part, Step

THRESHOLD_SCORE = 0.5
HOPELESS = 1.7
SLOT_KINDS = ("plug", "socket", "mount")
NONE = -1


@portable
@dataclass(frozen=True, eq=False)
class Painted:
    """Triangles (T, 3) over `vertices` (V, 3), each with a number in `labels` (T,)."""

    vertices: Floats
    triangles: Ints
    labels: Ints

    def as_mesh(self) -> Mesh:
        """With the labels as its face tags."""
        sizes = np.full(len(self.triangles), 3)
        corners = self.triangles.ravel().astype(int)
        return Mesh(self.vertices.astype(float), corners, sizes, 0 * sizes, face_tags=self.labels)

    def by_label(self) -> list["Painted"]:
        """One for each label, in their order, and all labelled 0."""
        triangles = (self.triangles[self.labels == each] for each in np.unique(self.labels))
        return [Painted(self.vertices, each, np.zeros(len(each), int)) for each in triangles]


@portable
@dataclass(frozen=True, eq=False)
class Segmentation:
    """A model's n elements (section 4): its parts, and the assemblies that they make up.

    Element 0 is the whole. `roles` has each part's role, and "" for an assembly; `certainties` (n,)
    are the chances that these are right. `assemblies` has what each part belongs to, or "".

    `surface` is cut wherever an element ends, and labelled with K cells. members: (n, K) the cells
    of each element. groups: (n,) equal for symmetric twins. levels: (n,) an element is one level
    below the deepest larger one that it overlaps. links: (3, n, n) adjacency, symmetry and
    containment. slot_points: (s, 3), with each one's element and index into `SLOT_KINDS` in
    `slot_labels` (s, 2). curves: (m, 3) polylines. marked: each lock and ban, and its cells (K,).
    """

    kind: str
    surface: Painted
    members: Bools
    names: tuple[str, ...]
    roles: tuple[str, ...]
    certainties: Floats
    assemblies: tuple[str, ...]
    parts: tuple[Part, ...]
    groups: Ints
    levels: Ints
    links: Bools
    slot_points: Floats
    slot_labels: Ints
    curves: tuple[Floats, ...]
    marked: tuple[tuple[Part, Bools], ...]

    @cached_property
    def cell_areas(self) -> Floats:
        """(K,) as shares of the whole."""
        return self._cell_sums[:, 0] / self._cell_sums[:, 0].sum()

    @cached_property
    def areas(self) -> Floats:
        return self.members @ self.cell_areas

    @cached_property
    def centers(self) -> Floats:
        sums = self.members @ self._cell_sums
        return sums[:, 1:] / np.maximum(sums[:, :1], 1e-300)

    @cached_property
    def _cell_sums(self) -> Floats:
        mesh = self.surface.as_mesh()
        weighted = mesh.face_areas[:, None] * np.insert(mesh.face_centers, 0, 1, axis=1)
        return sum_by(self.surface.labels, weighted, self.members.shape[1])

    @cached_property
    def clearest_level(self) -> int:
        """The first level at which the model is, for the most part, taken apart."""
        shares = [np.bincount(self.owners(n) + 1, self.cell_areas) for n in range(self.depth + 1)]
        variety = np.array([np.sqrt(each).sum() for each in shares])
        return int(np.argmax(variety >= 0.85 * variety.max()))

    @property
    def depth(self) -> int:
        """The last level, which is that of single parts."""
        return int(self.levels.max())

    def owners(self, level: int) -> Ints:
        """(K,) the finest element of each cell, down to `level`; `NONE` if it has none."""
        ranks = np.where(self.members & (self.levels <= level)[:, None], self.levels[:, None], -1)
        return np.where(ranks.max(axis=0) < 0, NONE, ranks.argmax(axis=0))

    def shown(self, level: int) -> Ints:
        """The elements that own more than a sliver at `level`."""
        owned = np.bincount(self.owners(level) + 1, self.cell_areas, len(self.names) + 1)[1:]
        return np.flatnonzero(owned > 0.25 * self.areas)

    def roles_shown(self, level: int) -> list[str]:
        """Those of the parts that show at `level`, for a key to the colors."""
        shown = {self.roles[each] for each in self.shown(level)}
        return [role for role in ROLES if role in shown]

    def role_words(self, part: int) -> str:
        """Such as "leg, 97% certain"."""
        return f"{self.roles[part]}, {self.certainties[part]:.0%} certain"

    def twins(self, element: int) -> Ints:
        """Its symmetry group, itself included."""
        return np.flatnonzero(self.groups == self.groups[element])

    def cells_of(self, part: Part) -> Bools | None:
        """(K,) for an element's part or a marked one."""
        known = (*zip(self.parts, self.members, strict=True), *self.marked)
        return next((cells for each, cells in known if each == part), None)


@portable
@dataclass(frozen=True, eq=False)
class Compatibility:
    """How well the exemplar's m elements could do the jobs of the target's n (section 5.1).

    `distances` (n, m) are between their symmetry groups (Eq. 7), from 0 to the root of 2. The
    search considers a swap only under the `threshold`.
    """

    exemplar: Segmentation
    target: Segmentation
    distances: Floats
    threshold: float

    @cached_property
    def scores(self) -> Floats:
        """(n, m) from 0 to 1 for the same job, with the threshold at `THRESHOLD_SCORE`."""
        squares = (self.distances / self.threshold) ** 2  # These are linear in the kernel.
        # What cannot stand in at all scores zero, however wide the threshold is.
        hopeless = np.clip(1.999 / self.threshold**2, 1, HOPELESS)
        return np.interp(squares, [0, 1, hopeless], [1, THRESHOLD_SCORE, 0])


@portable
@dataclass(frozen=True, eq=False)
class Choice:
    """A possible next step, with what it adds to the gain and a `preview` of the result, whose
    new faces are labelled 1; or else with the `refusal`, a sentence."""

    step: Step
    gain: float = 0.0
    preview: Painted | None = None
    refusal: str | None = None


@portable
@dataclass(frozen=True, eq=False)
class Choices:
    """`accepted` are by gain; with none, `reason` says why. `present` is what they start from."""

    accepted: tuple[Choice, ...]
    refused: tuple[Choice, ...]
    present: Painted
    reason: str | None = None


@portable
@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to have an aspect: its `steps`, or none for the target's own.

    `picture` is the part, upright and facing -Y; a finish has none. `gain` is what it adds to
    having the target's own. A `refusal` is a sentence on what it would spoil.
    """

    steps: tuple[Step, ...]
    picture: Mesh | None = None
    gain: float = 0.0
    refusal: str | None = None


@portable
@dataclass(frozen=True, eq=False)
class Grip:
    """The k pieces that `step`, an index, brings. Their `surface` is labelled with their numbers.

    `frames` (k, 4, 4) have each one's own axes and its joint before the `adjustment`, which is as
    much of the step's as the joints allow. The axes are as long as the target's diagonal.
    """

    step: int
    frames: Floats
    adjustment: Adjustment
    repeats: int
    surface: Painted


@portable
@dataclass(frozen=True, eq=False)
class Layout:
    """The `aspects` that there is a choice for, and where they are on the result of the `steps`.

    `labels` (n, 2) are the aspect and the step, or `NONE`, of each of some `points` (n, 3) on it.
    """

    aspects: tuple[str, ...]
    steps: tuple[Step, ...]
    grips: tuple[Grip, ...]
    points: Floats
    labels: Ints

    def at(self, point: Floats) -> tuple[str, int]:
        """The aspect at a point (3,) of the result, and the step that brought it, or `NONE`."""
        aspect, step = self.labels[((self.points - point) ** 2).sum(axis=1).argmin()]
        return list(ASPECTS)[aspect], int(step)
