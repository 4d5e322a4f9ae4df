"""One node of a shape's hierarchy: a part, or an assembly of parts."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..analysis.surface import CAP, Surface
from ..geometry.arrays import Bools, Floats
from ..geometry.cutting import Region, extract
from ..geometry.mesh import Mesh
from ..geometry.rays import Caster
from ..geometry.sampling import Samples, exposure, pick
from .forms import Form, slimness
from .roles import ROLES
from .slots import MOUNT_BAND, Slot, find_roots, find_slots

SAMPLES = 256
OFF_CENTER = 0.1


@dataclass(frozen=True, eq=False)
class Element:
    """A region of a surface whose mesh is a sketch.

    `job` is its row in the table of roles: a part's role, or an assembly's name. `certainty` is
    the chance of that. `assembly` is what a part belongs to, such as the back.
    `chances` (roles,) and `softness` are means over its area.
    """

    surface: Surface
    region: Region
    job: str = "unknown"
    certainty: float = 1.0
    assembly: str = ""
    chances: Floats = field(default_factory=lambda: np.equal(ROLES, "unknown").astype(float))
    softness: float = 0.0

    @cached_property
    def form(self) -> Form:
        return Form(self.samples)

    @cached_property
    def mask(self) -> Bools:
        return self.surface.mask(self.region)

    @cached_property
    def area(self) -> float:
        return float(self.surface.samples.areas[self.mask].sum())

    @cached_property
    def samples(self) -> Samples:
        """A few hundred, each for the same area."""
        own = self.surface.samples[self.mask]
        count = min(SAMPLES, len(own))
        return replace(own[pick(own.areas, count)], areas=np.full(count, self.area / count))

    @cached_property
    def box(self) -> Floats:
        """(2, 3) round the samples: quick, and a hair smaller than the sketch's bounds."""
        return self.surface.samples[self.mask].bounds

    @cached_property
    def size(self) -> Floats:
        return np.maximum(self.box[1] - self.box[0], 1e-3)

    @property
    def mounted(self) -> bool:
        """Whether it meets the floor or ceiling."""
        return bool(self.box[0, 2] < MOUNT_BAND)

    @property
    def is_fitting(self) -> bool:
        """Whether it is a small part that lies on another."""
        return self.job in ("handle", "finial", "carving")

    @property
    def shows(self) -> bool:
        return bool(self.surface.seen[self.mask].sum() > 1)

    @cached_property
    def side(self) -> Floats:
        """(3,) -1, 0 or 1: where it lies from its model's middle. Height does not count."""
        offset = self.box.mean(axis=0) / self.surface.size.clip(1e-3)
        straddles = np.minimum(-self.box[0], self.box[1]) > 0.25 * self.size
        return np.sign(offset) * ((np.abs(offset) > OFF_CENTER) & ~straddles) * (1, 1, 0)

    @cached_property
    def thickness(self) -> float:
        return slimness(Caster(self.sketch))

    @cached_property
    def backs_shown(self) -> float:
        """How much of its area is seen from behind, by a viewer who is not under it."""
        samples = self.samples
        backs = exposure(self.surface.caster, samples.points, -samples.normals, 8, from_below=0)
        return float(backs @ samples.areas)

    @cached_property
    def sketch(self) -> Mesh:
        return extract(self.surface.mesh, [self.region], keep_inside=True, cap=CAP).triangulated()

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        if self.job in ("ear", "spout"):
            return find_roots(self.surface, self.mask)
        return find_slots(self.surface, self.region, self.mask, self.sketch)
