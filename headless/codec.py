"""Every format through Blender's importers and exporters, as a `cli.files.formats.Format`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

import bpy
import numpy as np

from ..algorithm import InputError, Material, Mesh
from ..algorithm.style.texels import with_thumbnails
from ..algorithm.worker.client import no_room
from ..cli.files import format_of
from ..cli.files.axes import to_z_up
from ..cli.files.layout import Layout, Node
from ..cli.files.parts import Parts, about_own_centers
from ..cli.files.source import Source
from ..cli.interrupts import stop_if_interrupted
from ..scene.convert.importing import load
from ..scene.convert.materials import MaterialReader
from ..scene.convert.transforms import translation
from .exporting import export
from .objects import layout_of
from .references import confined, staged
from .rendered import show_as_rendered
from .streams import silence
from .units import Unit, in_meters

LEAST_FREE_BYTES = 1 << 16
"""With less left afterwards, the disk may have been full during an import or export."""

_in_use: WeakValueDictionary[str, Material] = WeakValueDictionary()
"""By key. Blender keeps a material for as long as some mesh in memory stands for it."""


def read(source: Source) -> Layout:
    with workspace() as folder:
        safe = staged(source, folder)
        with confined(safe, folder):
            objects = load(str(safe.path.absolute()))
        show_as_rendered()
        layout = in_meters(layout_of(objects, MaterialReader()), objects)
        mesh = with_thumbnails(layout.mesh)
        layout = replace(layout, mesh=replace(mesh, materials=tuple(map(held, mesh.materials))))
    # Importers turn the format's usual up axis to Z, which is the caller's to do.
    return layout.transformed(to_z_up(format_of(source.path).up).T)


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    """The parts are the children of an empty."""
    nodes, owners = [Node(path.stem, None, np.eye(4))], np.zeros(mesh.face_count, dtype=int)
    for title, _, origin in about_own_centers(mesh, parts):
        owners[parts[title]] = len(nodes)
        nodes.append(Node(title, 0, translation(origin)))
    return encode_layout(Layout(mesh, owners, tuple(nodes)), path)


def encode_layout(layout: Layout, path: Path) -> dict[Path, bytes]:
    with workspace() as folder:
        written = export(layout.transformed(to_z_up(format_of(path).up)), folder / path.name)
        return {path.with_name(each.name): each.read_bytes() for each in written}


def held(material: Material) -> Material:
    """Blender is to keep the real thing."""
    if material.key:
        _in_use[material.key] = material
    return material


@contextmanager
def workspace() -> Iterator[Path]:
    """A temporary folder, silence, and afterwards an empty scene."""
    with TemporaryDirectory(prefix="shape_style_") as folder, silence():
        try:
            yield Path(folder)
        finally:
            _tidy()
            stop_if_interrupted()  # An importer takes Ctrl-C for a fault in its file.
            # Some exporters fail in words of their own, and some leave half a file.
            if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
                raise InputError(no_room())


def _tidy() -> None:
    Unit().apply(bpy.context.scene)
    kept = [each for each in bpy.data.materials if str(each.session_uid) in _in_use]
    scenes = [each for each in bpy.data.scenes if each != bpy.context.scene]
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *scenes, *bpy.data.libraries])
    for each in bpy.data.user_map():
        each.use_fake_user = each in kept
    bpy.data.orphans_purge(do_recursive=True)
    for each in kept:  # Or the next model's "Wood" would come in as "Wood.001".
        each.name = str(each.session_uid)
