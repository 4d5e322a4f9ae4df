"""Every format through Blender's importers and exporters, as a `cli.files.formats.Format`."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakValueDictionary

import bpy

from ..algorithm import InputError, Material, Mesh
from ..algorithm.style.texels import with_thumbnails
from ..algorithm.worker.client import no_room
from ..cli.files import format_of
from ..cli.files.axes import to_z_up
from ..cli.files.parts import Parts
from ..cli.files.source import Source
from ..cli.interrupts import stop_if_interrupted
from ..scene.convert.importing import joined, load
from ..scene.convert.materials import MaterialReader
from .exporting import export
from .references import confined, staged
from .rendered import show_as_rendered
from .streams import silence
from .units import Unit, in_meters

LEAST_FREE_BYTES = 1 << 16
"""With less left afterwards, the disk may have been full during an import or export."""

_in_use: WeakValueDictionary[str, Material] = WeakValueDictionary()
"""By key. Blender keeps a material for as long as some mesh in memory stands for it."""


def read(source: Source) -> Mesh:
    with _workspace() as folder:
        safe = staged(source, folder)
        with confined(safe, folder):
            objects = load(str(safe.path.absolute()))
        show_as_rendered()
        mesh = in_meters(with_thumbnails(joined(objects, MaterialReader())), objects)
        _in_use.update({each.key: each for each in mesh.materials if each.key})
    # Importers turn the format's usual up axis to Z, which is the caller's to do.
    return mesh.transformed(to_z_up(format_of(source.path).up).T)


def encode(mesh: Mesh, path: Path, parts: Parts) -> dict[Path, bytes]:
    with _workspace() as folder:
        written = export(mesh.transformed(to_z_up(format_of(path).up)), folder / path.name, parts)
        return {path.with_name(each.name): each.read_bytes() for each in written}


@contextmanager
def _workspace() -> Iterator[Path]:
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
