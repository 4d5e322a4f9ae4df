"""A target's alternatives: their meshes are made aside, step by step, and then enter at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...algorithm import Alternative, Mesh
from ...algorithm.geometry.arrays import Floats
from ..convert.materials import MaterialWriter
from ..convert.meshes import new_mesh
from ..convert.modifiers import as_seen
from ..convert.shapes import instanced_children, modelled
from ..convert.thumbnails import set_preview, thumbnail
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from ..models.reading import Model
from .copying import copy_modifier
from .entering import add_part, add_version, inherit, new_alternative, new_result
from .listing import contenders, shown_rank
from .making import Made, Maker
from .records import ShapeStyleResult
from .showing import Base, list_bearers, show, wear
from .splitting import Split
from .stock import reading_stock
from .transaction import Changes


@dataclass(frozen=True, eq=False)
class Built:
    """`detail` is the `session_uid` of the mesh before Max Triangles, in the root's coordinates."""

    alternative: Alternative
    picture: Floats
    meshes: list[Made]
    triangles: int
    detail: int | None


class Builder:
    """Its meshes stay in the `scratch` until `add` or `enter` gives them to objects.

    `exemplars` are those that the alternatives' loans count.
    """

    def __init__(
        self,
        model: Model,
        base: Base,
        scratch: Scratch,
        materials: MaterialWriter,
        exemplars: Sequence[Model],
    ) -> None:
        self._exemplars = exemplars
        self._model, self._base, self._scratch, self._materials = model, base, scratch, materials
        self.built: list[Built] = []

    def building(self, alternatives: Sequence[Alternative], as_parts: bool) -> Steps[None]:
        """Their meshes are in the coordinates of the model's. Raises `InputError`."""
        lending = {loan.lender for each in alternatives for loan in each.loans}
        lenders = {n: each for n, each in enumerate(self._exemplars) if n in lending}
        stock = yield from reading_stock(
            self._model, self._base, lenders, self._scratch, self._materials
        )
        for each in alternatives:
            yield BUSY
            picture = thumbnail(each.mesh)
            yield BUSY
            maker = Maker(stock, Split(self._model, each), as_parts)
            meshes = yield from maker.making()
            detail = yield from self._putting_by(each.detail)
            self.built.append(Built(each, picture, meshes, maker.fidelity.triangles, detail))

    def _putting_by(self, detail: Mesh | None) -> Steps[int | None]:
        if detail is None:
            return None
        yield BUSY
        own = detail.transformed(np.linalg.inv(self._model.upright))
        return self._scratch.add(new_mesh(f"{self._model.name} Detail", own, self._materials))

    def add(
        self, changes: Changes, scene: Scene, twins: list[list[Object]], exemplar_name: str
    ) -> None:
        """A result for each of some linked duplicates, last in the list, with its best shown."""
        batch, triangles = uuid4().hex, self._model.mesh.triangle_count
        for members in twins:
            values = {"batch": batch, "exemplar_name": exemplar_name, "triangles": triangles}
            result = new_result(changes, scene, members, **values)
            for rank, built in enumerate(self.built, start=1):
                new_alternative(changes, result)
                self.enter(changes, result, rank, built, members)
            for base in filter(shown_rank, contenders(members)):
                rank = shown_rank(base)
                wear(changes, base, 0)
                inherit(changes, result, base, rank)
            show(changes, result, rank=1)

    def enter(
        self,
        changes: Changes,
        result: ShapeStyleResult,
        rank: int,
        built: Built,
        members: list[Object],
    ) -> None:
        """Fills an alternative that has no versions."""
        found, entry = built.alternative, result.alternatives[rank - 1]
        words = "\n".join(found.changes)
        changes.set(entry, gain=found.gain, changes=words, triangles=built.triangles)
        set_preview(entry.collection, built.picture)
        if (old := entry.collection.shape_style_detail) and old.users == 1:  # Duplicates share one.
            changes.delete(old)
        detail = self._scratch.mesh(built.detail) if built.detail else None
        changes.set(entry.collection, shape_style_detail=detail)
        for each in sorted(built.meshes, key=lambda each: bool(each.part)):
            member, data = members[each.tag], self._scratch.mesh(each.uid)
            stack = self._model.stack_of(member)
            if each.part:
                name = f"{members[0].name} {each.part}"
                part = changes.made(bpy.data.objects.new(name, data))
                data.name, part.matrix_basis = name, Matrix(each.matrix.tolist())
                add_part(changes, result, rank, member, part, stack)
                for lent in self._scratch.object(each.smoother).modifiers if each.smoother else ():
                    copy_modifier(changes, lent, part)
                continue
            data.name = f"{member.name} Alternative {rank}"
            add_version(changes, result, rank, member, data, None if each.cage else stack)
            if rest := rest_of_instance(changes, member):
                add_part(changes, result, rank, member, rest, as_seen(member))
            for absorbed in () if each.cage else absorbed_by(member):
                nothing = bpy.data.meshes.new(absorbed.name)
                self._scratch.add(nothing)
                add_version(
                    changes, result, rank, absorbed, nothing, self._model.stack_of(absorbed)
                )
        list_bearers(changes, result, rank)


def absorbed_by(model: Object) -> list[Object]:
    """Objects that show only as a part of it, and would show by themselves beside a new mesh."""
    if model.type != "META":
        return [each for each in instanced_children(model) if each.data]
    kin = (each for each in bpy.context.scene.objects if each.type == "META" and each != model)
    return [each for each in kin if each.name.rpartition(".")[0] == model.name]


def rest_of_instance(changes: Changes, model: Object) -> Object | None:
    """An instance of what a collection instance has besides its look, such as a lamp's light."""
    source = model.instance_collection if model.instance_type == "COLLECTION" else None
    held = source.all_objects[:] if source else []
    look = set(modelled(held)[0])
    rest = [each for each in held if each not in look and each.type != "EMPTY"]
    if not (source and rest):
        return None
    collection = changes.made(bpy.data.collections.new(f"{source.name} Extras"))
    collection.instance_offset = source.instance_offset
    for each in rest:
        collection.objects.link(each)
    made = changes.made(bpy.data.objects.new(f"{model.name} Extras", None))
    made.instance_type, made.instance_collection = "COLLECTION", collection
    return made
