"""What a glTF file's tables tell without its data: what is shown, how much, and from where."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ....algorithm import InputError
from ....algorithm.pipeline.validation import MOST_PARTS
from ..materials import Json
from ..source import Source
from .schema import INSTANCING, LEVELS, VISIBILITY

TRIANGLES, STRIP = 4, 5
BUFFER_ENDINGS = (".bin", ".glbin", ".glbuf")


def roots(tables: Json) -> list[int]:
    """Those of the default scene or, if that is empty, of the first that is not, or else all."""
    scenes = tables.get("scenes", [])
    for scene in (*scenes[tables.get("scene", 0) :][:1], *scenes):
        if scene.get("nodes"):
            return list(scene["nodes"])
    nodes = tables.get("nodes", ())
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def shown_nodes(tables: Json) -> Iterator[tuple[int, int]]:
    """Each node that is not hidden and its depth, every parent before its children."""
    nodes, levels = tables.get("nodes", ()), coarser_levels(tables)
    waiting = [(root, 0) for root in reversed(roots(tables))]
    # Against the standard, a node may have several parents, and so be met any number of times.
    for _ in range(len(nodes) + 2 * MOST_PARTS):
        if not waiting:
            return
        index, depth = waiting.pop()
        if depth >= len(nodes):
            raise InputError("not a readable glTF file: a node is its own parent")
        if nodes[index].get("extensions", {}).get(VISIBILITY, {}).get("visible", True):
            yield index, depth
            waiting += ((other, depth) for other in levels.get(index, ()))
            waiting += ((child, depth + 1) for child in reversed(nodes[index].get("children", ())))
            if len(waiting) > len(nodes) + MOST_PARTS:
                break
    raise _too_many()


def coarser_levels(tables: Json) -> dict[int, list[int]]:
    """By node, those in no scene that take its place from afar, the finest first."""
    nodes = enumerate(tables.get("nodes", ()))
    found = {
        at: it["extensions"][LEVELS]["ids"]
        for at, it in nodes
        if LEVELS in it.get("extensions", ())
    }
    placed = set(_placed(tables)) if found else set()
    return {at: [each for each in others if each not in placed] for at, others in found.items()}


def _placed(tables: Json) -> list[int]:
    children = (child for node in tables.get("nodes", ()) for child in node.get("children", ()))
    return [*roots(tables), *children]


def is_tree(tables: Json) -> bool:
    """Whether each node has one place, as the standard demands."""
    listed = _placed(tables)
    return len(set(listed)) == len(listed)


def triangle_count(tables: Json, primitive: Json) -> int:
    """Zero for lines and points."""
    mode, positions = primitive.get("mode", TRIANGLES), primitive["attributes"].get("POSITION")
    if mode < TRIANGLES or positions is None:
        return 0
    corners = int(tables["accessors"][primitive.get("indices", positions)]["count"])
    return corners // 3 if mode == TRIANGLES else max(corners - 2, 0)


def instance_accessors(node: Json) -> dict[str, int]:
    return dict(node.get("extensions", {}).get(INSTANCING, {}).get("attributes", {}))


def count_triangles(tables: Json) -> int:
    """With every instance: a small file can show a mesh any number of times."""
    counts = [
        [count for each in mesh["primitives"] if (count := triangle_count(tables, each))]
        for mesh in tables.get("meshes", ())
    ]
    triangles = pieces = 0
    for index, _ in shown_nodes(tables):
        node = tables["nodes"][index]
        if "mesh" in node:
            lists = (tables["accessors"][each] for each in instance_accessors(node).values())
            copies = max((each["count"] for each in lists), default=1)
            triangles += copies * sum(counts[node["mesh"]])
            pieces += copies * max(len(counts[node["mesh"]]), 1)
            if pieces > MOST_PARTS:
                raise _too_many()
    return triangles


def _too_many() -> InputError:
    return InputError(f"the model has over {MOST_PARTS:,} objects; remove some first")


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
