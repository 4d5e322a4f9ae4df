"""An object of a shown alternative takes one more mesh, which goes when the alternative does."""

import bpy
from bpy.types import Object

from ...algorithm import Alternative, Mesh
from ...algorithm.geometry.origins import Origins
from ..convert.materials import MaterialReader, MaterialWriter
from ..convert.modifiers import as_seen, with_viewport_faces
from ..datablocks import Scratch
from ..jobs.job import Steps, completed
from ..models.reading import Model, capture, joining
from ..results.building import Builder, absorbed_by, rest_of_instance
from ..results.entering import add_part, add_version
from ..results.listing import shown_rank, versions_of
from ..results.records import ShapeStyleResult
from ..results.showing import base_of, empty, exchange, list_bearers
from ..results.transaction import Changes


def read_alone(source: Object, materials: MaterialReader) -> Model:
    """As it would be exported: with its modifiers' work, and at rest."""
    return completed(joining(capture([source], materials, with_viewport_faces)))


def making(scratch: Scratch, model: Model, mesh: Mesh, origins: Origins) -> Steps[int]:
    """The `session_uid` of data for an object that was `read_alone`, with all of its layers."""
    builder = Builder(model, base_of([model.root]), scratch, MaterialWriter(), ())
    alternative = Alternative(mesh, 0, (), origins=origins)
    yield from builder.building([alternative], as_parts=False)
    return builder.built[0].meshes[0].uid


def put_on(
    changes: Changes, result: ShapeStyleResult, source: Object, data: bpy.types.Mesh
) -> None:
    rank = shown_rank(result)
    first = len(versions_of(result, rank))
    add_version(changes, result, rank, source, data, with_viewport_faces(source))
    if rest := rest_of_instance(changes, source):
        add_part(changes, result, rank, source, rest, as_seen(source))
    for absorbed in absorbed_by(source):
        nothing = changes.made(bpy.data.meshes.new(absorbed.name))
        add_version(changes, result, rank, absorbed, nothing, with_viewport_faces(absorbed))
    empty(changes, result.alternatives[rank - 1].collection)
    for each in versions_of(result, rank)[first:]:
        exchange(changes, each, rank, putting_on=True)
    list_bearers(changes, result, rank)
