"""Loose parts, grouped so that a carving travels with what it lies on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, boxes_by, marked, rows
from ...geometry.cutting import Region, divide
from ...geometry.topology import components, renumbered
from ..surface import Surface

MOST_BODIES = 24
ORNAMENT_SIZE = 0.16


@dataclass(frozen=True, eq=False)
class Fragments:
    """The topologically separate pieces of a region."""

    surface: Surface
    region: Region

    @cached_property
    def labels(self) -> Ints:
        """(F,) each face's fragment; faces outside the region share the last, unused one."""
        return renumbered(np.where(self._pieces >= 0, self._pieces, self._pieces.max() + 1))

    @cached_property
    def _pieces(self) -> Ints:
        """(F,) a label for faces that hang together inside the region, and -1 for the rest."""
        mesh = self.surface.mesh
        divided, parents, inside = divide(mesh, [self.region])
        corners = inside[divided.corner_faces]
        faces, vertices = parents[divided.corner_faces[corners]], divided.corners[corners]
        count = mesh.face_count + len(divided.vertices)
        labels = components(count, faces, mesh.face_count + vertices)[: mesh.face_count]
        return np.where(marked(faces, mesh.face_count), labels, -1)

    @cached_property
    def count(self) -> int:
        return int(self.labels.max()) + 1

    @cached_property
    def _members(self) -> Ints:
        # A face that all but lies on a cut goes to one side whole, while its samples go to both.
        inside = self._pieces[self.surface.samples.faces] >= 0
        return np.flatnonzero(self.surface.mask(self.region) & inside)

    @cached_property
    def _owners(self) -> Ints:
        return self.labels[self.surface.samples.faces[self._members]]

    @cached_property
    def _areas(self) -> Floats:
        areas = self.surface.samples.areas[self._members]
        return np.bincount(self._owners, areas, self.count).astype(float)

    @cached_property
    def _boxes(self) -> Floats:
        """(2, count, 3); a fragment too small to hold a sample has the box of its faces."""
        mesh, points = self.surface.mesh, rows(self.surface.samples.points, self._members)
        unsampled = self._areas[self.labels] == 0
        points = np.concatenate([points, rows(mesh.face_centers, unsampled)])
        return boxes_by(np.append(self._owners, self.labels[unsampled]), points)

    @cached_property
    def _contacts(self) -> tuple[Ints, Ints, Ints]:
        """Pairs of fragments that touch, both ways round, and how much."""
        shared = self.surface.touching(self._owners, self._members, self.count).tocoo()
        other = shared.row != shared.col
        guests, hosts = shared.row[other], shared.col[other]
        specks = np.flatnonzero(self._areas == 0)
        if len(self._members) and len(specks):
            samples = self.surface.samples[self._members]
            nearest = self._owners[samples.tree.query(self._boxes[:, specks].mean(axis=0))[1]]
            guests, hosts = np.append(guests, specks), np.append(hosts, nearest)
        return guests, hosts, np.append(shared.data[other], np.ones(len(guests) - other.sum(), int))

    @cached_property
    def _ornamental(self) -> Bools:
        """(count,) which fragments are small, and lie on one that is much larger."""
        guests, hosts, _ = self._contacts
        sizes = np.linalg.norm(self._boxes[1] - self._boxes[0], axis=1)
        lying = (sizes[guests] < ORNAMENT_SIZE) & (self._areas[guests] < 0.35 * self._areas[hosts])
        return np.bincount(guests[lying], minlength=self.count) > 0

    @cached_property
    def _bodies(self) -> Ints:
        """(count,) stacks are one, and small fragments join the larger one they touch most."""
        guests, hosts, shared = self._contacts
        ranks = np.argsort(np.argsort(-self._areas, kind="stable"))
        larger = ranks[hosts] < ranks[guests]
        spanning = np.bincount(guests[larger & ~self._ornamental[hosts]], minlength=self.count) > 1
        sizes = (self._boxes[1] - self._boxes[0]).max(axis=1)
        joining = (self._ornamental & ~(spanning & (sizes > 0.08))) | (ranks >= MOST_BODIES)
        stacked = self._stacked(guests, hosts)
        joining[guests[stacked]] = False
        choice = np.flatnonzero(larger & joining[guests])
        choice = choice[np.argsort(-shared[choice], kind="stable")]
        choice = choice[np.unique(guests[choice], return_index=True)[1]]
        choice = np.append(choice, np.flatnonzero(stacked))
        return components(self.count, guests[choice], hosts[choice])

    def _stacked(self, first: Ints, second: Ints) -> Bools:
        """Which pairs are slim and on one upright axis, like a leg's turnings and blocks."""
        low, high = self._boxes[:, :, :2]
        widths, centers = (high - low).max(axis=1), (low + high) / 2
        wider = np.maximum(widths[first], widths[second])
        apart = np.abs(centers[first] - centers[second]).max(axis=1)
        return (wider < 0.2 * self.surface.size[:2].max()) & (apart < 0.25 * wider)

    def bodies(self) -> list[Region]:
        """Each sizeable fragment with its ornaments, the largest first."""
        return self._regions(self._bodies)

    def assemblies(self) -> list[Region]:
        """Fragments that touch, together."""
        guests, hosts, _ = self._contacts
        return self._regions(components(self.count, guests, hosts))

    def ornaments(self) -> list[Region]:
        """Knobs, finials and carvings, each made of the small fragments that touch."""
        guests, hosts, _ = self._contacts
        both = self._ornamental[guests] & self._ornamental[hosts]
        return self._regions(components(self.count, guests[both], hosts[both]), self._ornamental)

    def _regions(self, groups: Ints, among: Bools | bool = True) -> list[Region]:
        areas = np.bincount(groups, self._areas * among)
        largest = np.argsort(-areas, kind="stable")[:MOST_BODIES]
        owners = groups[self.labels]
        return [self.region.within(owners == g) for g in largest if areas[g] > 0]
