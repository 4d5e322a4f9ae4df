"""Objects that the user has deleted while a result points at them, which keeps them in the file."""

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ..convert.transforms import world_matrix
from ..datablocks import loose_copy
from . import homes
from .copying import set_matrix, set_parent
from .listing import concerning, members_of, parts_of, usable, worn_versions
from .records import ShapeStyleVersion
from .transaction import Changes

_object_counts: dict[int, int] = {}


def detach(scene: Scene) -> None:
    """From their parents, for exporters follow every child, deleted or not."""
    count = len(scene.objects) if scene.shape_style.results or scene.shape_style.mixed else 0
    if _object_counts.get(scene.session_uid) == count:
        return
    _object_counts[scene.session_uid] = count
    _release_exemplars(scene)
    held = {each for result in usable(scene) for each in (*members_of(result), *parts_of(result))}
    for each in held.difference(scene.objects):
        if each.parent and not each.library and not homes.homes_of(each):
            _detach(each)


def bring_back(changes: Changes, version: ShapeStyleVersion) -> None:
    """To delete a model that wears an alternative does not delete its original."""
    if version.model is None:
        _replace_removed(changes, version)
    model = version.model
    if homes.homes_of(model):
        return
    for each in homes.recorded(version):
        changes.link(each.objects, model)
    if version.parent and not model.parent:
        set_parent(changes, model, version.parent, Matrix())
        set_matrix(changes, model, version.place)


def _release_exemplars(scene: Scene) -> None:
    """A deleted exemplar must not stay in the file for the sake of steps. Undo brings both back."""
    listed = (each.collection for result in usable(scene) for each in result.alternatives)
    lent = (entry for each in filter(None, listed) for entry in each.shape_style_steps.exemplar)
    entries = [*lent, *scene.shape_style.mixed]
    gone = {each.model for each in entries}.difference(scene.objects, [None])
    gone = {each for each in gone if not (homes.homes_of(each) or concerning([each]))}
    for each in (each for each in entries if each.model in gone):
        each.model = None


def _detach(model: Object) -> None:
    place, parent = Matrix(world_matrix(model).tolist()), model.parent
    for version in (each for result in concerning([model]) for each in worn_versions(result)):
        if version.model == model:
            version.parent = parent
            version.place = Matrix(world_matrix(parent)).inverted_safe() @ place
    model.parent, model.matrix_basis = None, place


def _replace_removed(changes: Changes, version: ShapeStyleVersion) -> None:
    """A script can remove an object outright. Its holder has most of what it had."""
    model = changes.made(loose_copy(version.holder, version.model_name))
    changes.set(version, model=model)
    members = version.id_data.shape_style_ledger.members
    if version.name in members:
        changes.set(members[version.name], model=model)
    listed = (each for scene in bpy.data.scenes for each in scene.shape_style.results)
    for result in (each for each in listed if each.group == version.id_data):
        changes.set(result, original=members[0].model)
