"""The meshes of one alternative: for the target's objects, and for parts that stand apart."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from ...algorithm.geometry.arrays import Floats
from ..convert.modifiers import REFINING
from ..convert.transforms import translation
from ..jobs.job import Steps
from .carrying import Carrier
from .fidelity import Fidelity
from .filling import filling, shell_of
from .lent_cages import lending
from .recaging import recaging
from .repainting import repainting
from .splitting import Patch, Split
from .stock import Stock
from .texture_space import fit_texture_space
from .twins import Twins, in_host, loan_of, pairing


@dataclass(frozen=True, eq=False)
class Made:
    """A mesh, by `session_uid`, for the target's object number `tag`; or for a `part` that hangs
    on it, by `matrix` (4, 4). A `cage` takes no modifier's work in. A part's gets the modifier of
    the object `smoother`."""

    tag: int
    uid: int
    cage: bool = False
    part: str = ""
    matrix: Floats = field(default_factory=lambda: np.eye(4))
    smoother: int | None = None


class Maker:
    def __init__(self, stock: Stock, split: Split, as_parts: bool) -> None:
        self._stock, self._split, self._as_parts = stock, split, as_parts
        self._scratch = stock.scratch
        self.fidelity = Fidelity(split)

    def making(self) -> Steps[list[Made]]:
        """Under live modifiers there is no place for a finished part, so that stands apart."""
        split, stock = self._split, self._stock
        block_outs = set() if split.is_just_a_mesh else set(stock.block_outs)
        if len(split.read) > 1 or self._as_parts or block_outs or split.is_only_refinished:
            yield from split.sorting_out()
        cages = yield from self._recaging(block_outs - split.intact)
        live = {each.tag for each in cages} | (split.intact & block_outs)
        parts, done = yield from self._making_parts(live)
        made = [*cages, *parts]
        for tag in sorted(set(split.read) - {each.tag for each in cages}):
            made += yield from self._making_own(tag, set(split.parts_on(tag)) - done)
        for each in {each.uid: each for each in reversed(made)}.values():
            own = [e.material for e in self._scratch.object(stock.proxies[each.tag]).material_slots]
            data = self._scratch.mesh(each.uid)
            fit_texture_space(data, own, stock.materials.spaces, split.to_model(each.tag))
        return made

    def _making_parts(self, live: set[int]) -> Steps[tuple[list[Made], set[int]]]:
        """Those that are asked for, that hang on a `live` object, or that get a cage of their own;
        and their numbers."""
        split, stock, made, done = self._split, self._stock, [], set()
        apart = [part for part, host in split.hosts.items() if self._as_parts or host in live]
        loans = enumerate(split.alternative.loans, start=1)
        lent = {n for n, loan in loans if loan.lender in stock.lenders and n in split.hosts}
        for parts, must in ((apart, True), (sorted(lent.difference(apart)), False)):
            for twins in (yield from pairing(split, stock.layers, parts)):
                if objects := (yield from self._making_twins(twins, must)):
                    made += objects
                    done.update(twins.parts)
        return made, done

    def _recaging(self, tags: set[int]) -> Steps[list[Made]]:
        split, made = self._split, []
        for tag in sorted(tags):
            if (split.tags == tag).any():
                uid = yield from recaging(self._stock, split, tag, self.fidelity)
                made += [Made(tag, uid, cage=True)] if uid else []
        return made

    def _making_own(self, tag: int, parts: Collection[int]) -> Steps[list[Made]]:
        """With these borrowed `parts`, which an intact object has as one child."""
        split, proxy = self._split, self._stock.proxies[tag]
        faces, borrowed = split.tags == tag, np.isin(split.parts, list(parts))
        if tag not in split.intact:
            if not (faces | borrowed).any():
                shell = shell_of(self._scratch.object(proxy), 0, keep_slots=True)
                return [Made(tag, self._scratch.add(shell))]
            patch = yield from split.whole.cutting(faces | borrowed, split.to_own(tag))
            return [Made(tag, (yield from self._filling(tag, patch)))]
        made = []
        if split.whole.refinished[faces].any():
            made.append((yield from self._repainting(tag)))
        if parts:
            patch = yield from split.whole.cutting(borrowed, split.to_own(tag))
            origin = _foot(patch, split.to_model(tag))
            uid = yield from self._filling(tag, patch, origin)
            made.append(Made(tag, uid, part="Ornament", matrix=translation(origin)))
        return made

    def _repainting(self, tag: int) -> Steps[Made]:
        split, proxy = self._split, self._stock.proxies[tag]
        patch = yield from split.whole.cutting(split.tags == tag, split.to_own(tag))
        if not self._scratch.object(proxy).data:
            return Made(tag, (yield from self._filling(tag, patch)))
        before, materials = split.model.mesh, self._stock.materials
        uid = yield from repainting(self._scratch, proxy, patch, before, materials)
        return Made(tag, uid, cage=True)

    def _making_twins(self, twins: Twins, even_without_cage: bool) -> Steps[list[Made]]:
        split, first, uses = self._split, twins.parts[0], len(twins.parts)
        tag, loan, cage = split.hosts[first], loan_of(split, first), None
        own = np.isin(split.parts, twins.parts)
        had = int(split.whole.mesh.face_sizes[own].sum() - 2 * own.sum())
        if lender := self._stock.lenders.get(loan.lender):
            cage = yield from lending(self._scratch, lender, loan, twins, self.fidelity, had)
        if not (cage or even_without_cage):
            return []
        if not cage:
            more = uses * twins.patch.mesh.triangle_count - had
            if not self.fidelity.has_room(more):
                return (yield from self._making_singly(twins))
            self.fidelity.add(more, more)
        patch = yield from (cage.patch if cage else twins.patch).cutting(None, split.to_own(tag))
        if loan.pivot is None:
            origin = _foot(patch, split.to_model(tag))
        else:
            origin = (split.to_own(tag) @ np.append(loan.pivot, 1))[:3]
        uid = yield from self._filling(tag, patch, origin)
        if cage:
            cage.marks.write(self._scratch.mesh(uid))
        return [
            Made(
                split.hosts[part],
                uid,
                part=split.name_of(part),
                matrix=in_host(split, first, part, matrix) @ translation(origin),
                smoother=cage.smoother if cage else None,
            )
            for part, matrix in zip(twins.parts, twins.matrices, strict=True)
        ]

    def _making_singly(self, twins: Twins) -> Steps[list[Made]]:
        made = []
        for part in twins.parts:
            (alone,) = yield from pairing(self._split, self._stock.layers, [part])
            made += yield from self._making_twins(alone, even_without_cage=True)
        return made

    def _filling(self, tag: int, patch: Patch, origin: Floats | None = None) -> Steps[int]:
        """Only a part has an `origin` (3,)."""
        stock, live = self._stock, self._stock.live[tag]
        live, origin = (live, np.zeros(3)) if origin is None else (live - REFINING, origin)
        carrier = Carrier(stock.layers, patch, tag)
        return filling(self._scratch, stock.proxies[tag], carrier, stock.materials, live, origin)


def _foot(patch: Patch, standing: Floats) -> Floats:
    """(3,) under its middle. `standing` (4, 4) leads to coordinates where Z is up."""
    low, high = patch.mesh.bounds
    up = standing[2, :3]
    along = np.abs(up).argmax()
    origin = (low + high) / 2
    origin[along] = (low if up[along] > 0 else high)[along]
    return origin
