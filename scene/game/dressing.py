"""Models wear their baked meshes as they wear an alternative's, and so stay what they were."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...algorithm import InputError, Mesh
from ...algorithm.assembly.game.baked import bakeable, on_atlas, picked, unchanged
from ...algorithm.geometry.arrays import Floats
from ...algorithm.geometry.origins import Origins
from ..convert.materials import EMPTY_SLOT
from ..convert.meshes import read_data, triangle_count, write_layers
from ..datablocks import Scratch, objects_by_uid
from ..jobs.job import Steps
from ..models.reading import Model, capture
from ..results.entering import new_alternative, new_result
from ..results.keeping import keep
from ..results.listing import rivals, worn_by
from ..results.records import ShapeStyleResult
from ..results.showing import show
from ..results.transaction import Changes, transaction
from .baking.material import atlas_material
from .baking.messages import Atlas
from .remeshing import making, put_on
from .stand_ins import remake_stand_ins

BAKED = "Bake to one material"


@dataclass(frozen=True, eq=False)
class Subject:
    """An object that was `read_alone`, as a `bakeable` mesh in its own coordinates, with `origins`
    in its model's. Its `wearers` are it and its linked duplicates, each with the number of the
    model that it belongs to."""

    model: Model
    mesh: Mesh
    origins: Origins
    wearers: list[tuple[int, Model]]

    @classmethod
    def of(cls, model: Model) -> "Subject":
        mesh, faces, corners = bakeable(model.mesh)
        own = mesh.transformed(np.linalg.inv(model.upright))
        return cls(model, own, picked(unchanged(model.mesh), faces, corners), [])


def dressed(scratch: Scratch, subject: Subject, uvs: Floats) -> Steps[int]:
    """The `session_uid` of its new mesh, whose material is yet to come."""
    old, model = subject.mesh, subject.model
    mesh = on_atlas(old, uvs, EMPTY_SLOT).transformed(model.upright)
    uid = yield from making(scratch, model, mesh, subject.origins)
    data = scratch.mesh(uid)
    for name in (old.uvs.keys() - mesh.uvs.keys()) | (old.colors.keys() - mesh.colors.keys()):
        if name in data.attributes:
            data.attributes.remove(data.attributes[name])
    # Engines take the first map for the textures, whichever renders in Blender.
    _put_first(data, next(iter(mesh.uvs)))
    return uid


def dress(
    scene: Scene,
    models: Sequence[Sequence[int]],
    subjects: Sequence[Subject],
    meshes: Sequence[bpy.types.Mesh],
    atlas: Atlas,
    name: str,
) -> None:
    """`models` are the `session_uid`s of each one's members. Raises `InputError`."""
    _check_unedited(subjects)
    with transaction() as changes:
        material = changes.made(atlas_material(name, atlas))
        for data in meshes:
            data.materials.clear()
            data.materials.append(material)
        for number, uids in enumerate(models):
            pairs = zip(subjects, meshes, strict=True)
            own = [
                (it.root, data) for each, data in pairs for at, it in each.wearers if at == number
            ]
            if own:
                _dress_model(changes, scene, objects_by_uid(uids) or [], own)


def _dress_model(
    changes: Changes,
    scene: Scene,
    members: list[Object],
    meshes: list[tuple[Object, bpy.types.Mesh]],
) -> None:
    """The bake joins the alternative that is shown, or else is a result of its own."""
    plain = [each for each in members if not worn_by(each)]
    is_new = any(source in plain for source, _ in meshes)
    own = _empty_result(changes, scene, plain, meshes) if is_new else None
    for source, data in meshes:
        result = worn_by(source)
        assert result
        put_on(changes, result, source, data)
    if own and not rivals(own):  # Keep would delete those.
        remake_stand_ins(changes, own)
        keep(changes, own, rank=1)


def _empty_result(
    changes: Changes,
    scene: Scene,
    members: list[Object],
    meshes: list[tuple[Object, bpy.types.Mesh]],
) -> ShapeStyleResult:
    triangles = sum(triangle_count(data) for _, data in meshes)
    changes.set(scene.shape_style, active_result=len(scene.shape_style.results))
    result = new_result(changes, scene, members, batch=uuid4().hex, triangles=triangles)
    new_alternative(changes, result, changes=BAKED, triangles=triangles)
    show(changes, result, rank=1)
    return result


def _check_unedited(subjects: Sequence[Subject]) -> None:
    for _, model in (each for subject in subjects for each in subject.wearers):
        now = model.root and capture([model.root], None, model.stack_of).placed[0]
        then = [each.points for each, _ in model.placed[0]]
        if not (
            now
            and len(now) == len(then)
            and all(map(np.array_equal, then, (e.points for e, _ in now)))
        ):
            raise InputError(f"{model.name} has been deleted or edited meanwhile")


def _put_first(data: bpy.types.Mesh, name: str) -> None:
    """Maps cannot be moved in their list, so the others are made anew behind it."""
    own = read_data(data)
    for other in [each.name for each in data.uv_layers][: data.uv_layers.find(name)]:
        data.attributes.remove(data.attributes[other])
    write_layers(data, own)
    data.uv_layers.active = data.uv_layers[name]
    data.uv_layers[name].active_render = True
