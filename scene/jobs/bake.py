"""Bake to One Material: the selected models wear meshes that share one atlas."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from bpy.types import Context, Object

from ...algorithm import InputError, Material, Mesh
from ...algorithm.assembly.game.baked import PIECE_SIZE, ROOM_SIZE
from ...algorithm.geometry.arrays import Floats
from ...algorithm.worker.messages import Failure, Status
from ..convert.materials import EMPTY_SLOT, MaterialReader
from ..convert.transforms import world_matrix
from ..datablocks import Scratch, by_uid, objects_by_uid
from ..game.baking.messages import Atlas, BakeRequest, Order, Piece
from ..game.detail import detail_of
from ..game.dressing import Subject, dress, dressed
from ..game.remeshing import read_alone
from ..models.reading import capture
from ..models.selection import grouping_of, selected_models
from ..wording import counted
from .client import FileReader
from .job import BUSY, Job, Steps


class Baker(FileReader):
    MODULE = "scene.game.baking.baker"
    LAST_WORDS = "Blender stopped while baking (exit code {}). Try a smaller atlas"


class BakeJob(Job):
    title = "Bake to One Material"

    def __init__(self, context: Context, size: int) -> None:
        """A `size` of zero suits the number of models."""
        grouping, roots = grouping_of(context), selected_models(context)
        self._models = [[each.session_uid for each in grouping.members(it)] for it in roots]
        self._name = f"{roots[0].name if len(roots) == 1 else 'Room'} Baked"
        self._size = size or (PIECE_SIZE if len(roots) == 1 else ROOM_SIZE)
        self._materials, self._scratch = MaterialReader(), Scratch()
        self._subjects: list[Subject] = []
        self._baked: tuple[Atlas, list[int]] | None = None
        super().__init__()

    def cancel(self) -> None:
        super().cancel()
        self._baked = None
        self._scratch.close()

    def finish(self, context: Context) -> str | None:
        with closing(self._scratch):
            if self._baked is None:
                return None
            try:
                made = list(map(self._scratch.mesh, self._baked[1]))
                dress(context.scene, self._models, self._subjects, made, self._baked[0], self._name)
            except InputError as error:
                self._refuse(f"Nothing was baked: {error}")
                return None
        count = len({number for each in self._subjects for number, _ in each.wearers})
        return f"Baked {counted(count, 'model')} to one material"

    def _run(self) -> Steps[None]:
        order = yield from self._reading()
        with TemporaryDirectory(prefix="shape_style_") as folder:
            baker, request = Baker(), _request(order, Path(folder, "materials.blend"))
            try:
                atlas = yield from self._ask(request, baker)
            finally:
                baker.stop()
        if isinstance(atlas, Failure):
            raise InputError(atlas.message)
        made = []
        for subject, uvs in zip(self._subjects, atlas.uvs, strict=True):
            made.append((yield from dressed(self._scratch, subject, uvs)))
        self._baked = atlas, made

    def _reading(self) -> Steps[Order]:
        """Linked duplicates share their place in the atlas, and so stay linked."""
        pieces, details = [], {}
        known: dict[int, list[Subject]] = {}
        for number, uids in enumerate(self._models):
            self.status = Status("Reading", 0.05 * number / len(self._models))
            yield BUSY
            if (members := objects_by_uid(uids)) is None:
                raise InputError("A model has been deleted")
            for source in self._look_of(members):
                model = read_alone(source, self._materials)
                twins = known.setdefault(source.data.session_uid if source.data else 0, [])
                if not (same := [each for each in twins if each.model.looks_like(model)]):
                    same = [Subject.of(model)]
                    twins += same
                    self._subjects += same
                    pieces.append(_piece(source, same[0].mesh, number))
                same[0].wearers.append((number, model))
            if detail := detail_of(members, self._materials):
                details[number] = _light(detail)
        if not pieces:
            raise InputError("There is nothing to bake")
        return Order(tuple(pieces), details, self._size)

    def _look_of(self, members: list[Object]) -> list[Object]:
        try:
            placed = capture(members, None).placed
        except InputError as error:
            self._skip(members[0].name, str(error))
            return []
        return [each for each, own in zip(members, placed, strict=True) if own]


def _piece(source: Object, mesh: Mesh, number: int) -> Piece:
    data, space = source.data, None
    if hasattr(data, "texspace_size"):
        space = np.array([data.texspace_location, data.texspace_size])
    return Piece(_light(mesh), world_matrix(source), number, space, source.color[:])


def _light(mesh: Mesh) -> Mesh:
    """The baker gets the materials themselves, and needs no description of them."""
    return replace(
        mesh, materials=tuple(Material(each.name, key=each.key) for each in mesh.materials)
    )


def _request(order: Order, library: Path) -> BakeRequest:
    meshes = (*(each.mesh for each in order.pieces), *order.details.values())
    keys = {it.key for each in meshes for it in each.materials if it.key} - {EMPTY_SLOT.key}
    copies = {key: it.copy() for key in keys if (it := by_uid(bpy.data.materials, int(key or 0)))}
    copies = copies or {"None": bpy.data.materials.new("None")}  # 4.2 crashes on writing nothing.
    try:
        for key, copy in copies.items():
            copy.name = key
        bpy.data.libraries.write(str(library), set(copies.values()), path_remap="ABSOLUTE")
        images = {it for each in copies.values() for it in _images(each.node_tree)}
    finally:
        bpy.data.batch_remove(copies.values())
    unsaved = {each.name: _pixels(each) for each in images if each.is_dirty}
    return BakeRequest(order, str(library), unsaved)


def _images(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.Image]:
    for node in tree.nodes if tree else ():
        yield from filter(None, [getattr(node, "image", None)])
        yield from _images(getattr(node, "node_tree", None))


def _pixels(image: bpy.types.Image) -> Floats:
    pixels = np.zeros((*image.size[:][::-1], image.channels), dtype=np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels
