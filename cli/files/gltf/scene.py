"""What a glTF file's tables tell without its data: what is shown, how much, and from where."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from ....algorithm import InputError
from ....algorithm.pipeline.validation import MOST_PARTS
from ..materials import Json
from ..source import Source

TRIANGLES, STRIP = 4, 5
INSTANCING = "EXT_mesh_gpu_instancing"
BUFFER_ENDINGS = (".bin", ".glbin", ".glbuf")


def roots(tables: Json) -> list[int]:
    if tables.get("scenes"):
        return list(tables["scenes"][tables.get("scene", 0)].get("nodes", ()))
    nodes = tables.get("nodes", ())
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def surfaces(tables: Json, mesh: int) -> list[Json]:
    """A mesh's primitives, less its lines and points."""
    return [
        each
        for each in tables["meshes"][mesh]["primitives"]
        if each.get("mode", TRIANGLES) >= TRIANGLES and "POSITION" in each["attributes"]
    ]


def instance_accessors(node: Json) -> dict[str, int]:
    return dict(node.get("extensions", {}).get(INSTANCING, {}).get("attributes", {}))


def count_triangles(tables: Json) -> int:
    """With every instance: a small file can show a mesh any number of times."""
    counts = [each["count"] for each in tables.get("accessors", ())]

    def triangles(primitive: Json) -> int:
        corners = counts[primitive.get("indices", primitive["attributes"]["POSITION"])]
        return int(corners // 3 if primitive.get("mode", TRIANGLES) == TRIANGLES else corners - 2)

    @cache
    def under(index: int) -> tuple[int, int]:
        """The triangles and the pieces at and below a node. A bare leaf counts as a piece."""
        node = tables["nodes"][index]
        copies = max((counts[each] for each in instance_accessors(node).values()), default=1)
        own = surfaces(tables, node["mesh"]) if "mesh" in node else []
        below = [under(child) for child in node.get("children", ())]
        return (
            copies * sum(map(triangles, own)) + sum(each for each, _ in below),
            copies * len(own) + sum(each for _, each in below) or 1,
        )

    totals = [under(root) for root in roots(tables)]
    if sum(pieces for _, pieces in totals) > MOST_PARTS:
        raise InputError(f"the model has over {MOST_PARTS:,} objects; remove some first")
    return sum(each for each, _ in totals)


def buffer_file(source: Source, uri: str) -> Path:
    name = unquote(uri)
    path = source.find(name)
    if path is None or path.suffix.lower() not in BUFFER_ENDINGS:
        raise InputError(f"its data, {name}, is not a .bin file in the model's folder")
    return path


def outside_uris(tables: Json, table: str) -> Iterator[str]:
    """Of the "buffers" or "images" that are files of their own."""
    uris = (each.get("uri", "data:") for each in tables.get(table, ()))
    return (uri for uri in uris if not uri.startswith("data:"))
