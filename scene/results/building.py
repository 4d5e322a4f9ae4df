"""A target's alternatives: their meshes are made aside, step by step, and then enter at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...algorithm import Alternative, InputError
from ...algorithm.geometry.arrays import Floats
from ..convert.evaluation import proxy_of
from ..convert.layers import Layers, reading_layers
from ..convert.materials import MaterialWriter
from ..convert.modifiers import as_seen
from ..convert.shapes import instanced_children, modelled
from ..convert.thumbnails import set_preview, thumbnail
from ..datablocks import Scratch
from ..jobs.job import BUSY, Steps
from ..models.reading import Model
from .carrying import Carrier, TargetLayers
from .entering import add_part, add_version, inherit, new_alternative, new_result
from .filling import filling, shell_of
from .listing import contenders, shown_rank
from .records import ShapeStyleResult
from .repainting import repainting
from .showing import Base, list_bearers, show, wear, wearing
from .splitting import Patch, Portion, splitting
from .texture_space import fit_texture_space
from .transaction import Changes


@dataclass(frozen=True, eq=False)
class Made:
    """A mesh, by `session_uid`, for the target's object number `tag`; or for a `part` that hangs
    on it, at `origin`. A `repainted` one takes no modifier's work in."""

    tag: int
    uid: int
    repainted: bool = False
    part: str = ""
    origin: Floats = field(default_factory=lambda: np.zeros(3))


@dataclass(frozen=True, eq=False)
class Built:
    alternative: Alternative
    picture: Floats
    meshes: list[Made]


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
        self._proxies: dict[int, int] = {}
        self._live: dict[int, set[str]] = {}
        self.built: list[Built] = []

    def building(self, alternatives: Sequence[Alternative], as_parts: bool) -> Steps[None]:
        """Their meshes are in the coordinates of the model's. Raises `InputError`."""
        target = yield from self._reading_layers()
        for each in alternatives:
            yield BUSY
            built = Built(each, thumbnail(each.mesh), [])
            for tag, portion in enumerate((yield from splitting(self._model, each, as_parts))):
                built.meshes.extend((yield from self._making(target, tag, portion)))
            self.built.append(built)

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

    def _reading_layers(self) -> Steps[TargetLayers]:
        members = self._model.objects()
        if members is None:
            raise InputError("the model has been deleted")
        with wearing(members, self._base):
            for tag, each in enumerate(members):
                if self._model.placed[tag]:
                    stack = self._model.stack_of(each)
                    proxy = proxy_of(each, stack.reading)
                    self._proxies[tag] = self._scratch.add(proxy)
                    self._live[tag] = {live.type for live in stack.live(each)}
        layers = [Layers() for _ in members]
        for tag, uid in self._proxies.items():
            yield BUSY
            own = yield from reading_layers(self._scratch, uid)
            if own.vertex_count == len(self._model.placed[tag][0][0].vertices):
                layers[tag] = own
        return TargetLayers(self._model, layers)

    def _making(self, target: TargetLayers, tag: int, portion: Portion) -> Steps[list[Made]]:
        made = []
        has_data = tag in self._proxies and self._scratch.object(self._proxies[tag]).data
        if portion.patch and portion.intact and has_data:
            first_face = int(np.argmax(np.asarray(self._model.mesh.face_tags) == tag))
            uid = yield from repainting(
                self._scratch, self._proxies[tag], portion.patch, first_face, self._materials
            )
            made.append(Made(tag, uid, repainted=True))
        elif portion.patch:
            made.append(Made(tag, (yield from self._filling(target, tag, portion.patch))))
        elif not portion.intact:
            shell = shell_of(self._scratch.object(self._proxies[tag]), 0, keep_slots=True)
            made.append(Made(tag, self._scratch.add(shell)))
        for name, patch in portion.parts:
            origin = _foot(patch, self._model.upright @ self._model.matrices[tag])
            uid = yield from self._filling(target, tag, patch, origin)
            made.append(Made(tag, uid, part=name, origin=origin))
        for each in made:
            own = [
                slot.material for slot in self._scratch.object(self._proxies[tag]).material_slots
            ]
            to_world = self._model.upright @ self._model.matrices[tag]
            fit_texture_space(self._scratch.mesh(each.uid), own, self._materials.spaces, to_world)
        return made

    def _filling(
        self, target: TargetLayers, tag: int, patch: Patch, origin: Floats | None = None
    ) -> Steps[int]:
        carrier, origin = Carrier(target, patch, tag), np.zeros(3) if origin is None else origin
        proxy, live = self._proxies[tag], self._live[tag]
        return filling(self._scratch, proxy, carrier, self._materials, live, origin)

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
        words, triangles = "\n".join(found.changes), found.mesh.triangle_count
        changes.set(entry, gain=found.gain, changes=words, triangles=triangles)
        set_preview(entry.collection, built.picture)
        for each in sorted(built.meshes, key=lambda each: bool(each.part)):
            member, data = members[each.tag], self._scratch.mesh(each.uid)
            stack = self._model.stack_of(member)
            if each.part:
                name = f"{members[0].name} {each.part}"
                part = changes.made(bpy.data.objects.new(name, data))
                data.name, part.location = name, each.origin
                add_part(changes, result, rank, member, part, stack)
                continue
            data.name = f"{member.name} Alternative {rank}"
            add_version(changes, result, rank, member, data, None if each.repainted else stack)
            if rest := rest_of_instance(changes, member):
                add_part(changes, result, rank, member, rest, as_seen(member))
            for absorbed in () if each.repainted else absorbed_by(member):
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


def _foot(patch: Patch, standing: Floats) -> Floats:
    """(3,) under its middle. `standing` (4, 4) leads to coordinates where Z is up."""
    low, high = patch.mesh.bounds
    up = standing[2, :3]
    along = np.abs(up).argmax()
    origin = (low + high) / 2
    origin[along] = (low if up[along] > 0 else high)[along]
    return origin
