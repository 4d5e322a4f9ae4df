"""Runs in a second Blender, so that the user's stays alive, and Cancel works in mid-pass."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import bpy

from ....algorithm import Mesh
from ....algorithm.worker.messages import Status
from ....algorithm.worker.server import Client
from .messages import Atlas, BakeRequest
from .passes import baked


def answer(request: BakeRequest, client: Client) -> Atlas:
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(request.library) as (found, appended):
        appended.materials = found.materials
    for name, pixels in request.unsaved.items():
        if image := bpy.data.images.get(name):
            image.scale(*pixels.shape[1::-1])
            image.pixels.foreach_set(pixels.ravel())
    keys = {each.name: str(each.session_uid) for each in appended.materials}

    def local(mesh: Mesh) -> Mesh:
        known = (replace(each, key=keys.get(each.key, each.key)) for each in mesh.materials)
        return replace(mesh, materials=tuple(known))

    pieces = tuple(replace(each, mesh=local(each.mesh)) for each in request.order.pieces)
    details = {number: local(each) for number, each in request.order.details.items()}
    order = replace(request.order, pieces=pieces, details=details)
    return baked(order, lambda stage, done: client.send(Status(stage, done)))


if __name__ == "__main__":
    caller = Client(Path(sys.argv[-1]))
    caller.serve(partial(answer, client=caller))
