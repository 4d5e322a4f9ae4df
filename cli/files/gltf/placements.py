"""Where a glTF scene shows each mesh, and how its skin and morph targets pose it at rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ....algorithm import InputError
from ....algorithm.geometry.arrays import Floats, unit
from ..layout import Node
from ..materials import Json
from ..numbers import finite
from .builder import printable
from .document import Document
from .scene import coarser_levels, instance_accessors, shown_nodes, triangle_count
from .surfaces import Layer, Layers, Surface, skin_of


@dataclass(frozen=True, eq=False)
class Placement:
    """A node's mesh, or one of its instances, whose own transform is then `instance`.

    `matrix` (4, 4) leads to the scene, unless there are `joints` (J, 4, 4), which do instead.
    `weights` are the morph targets', and `owner` is its place among the scene's `Node`s.
    """

    node: int
    instance: Json | None
    surfaces: Sequence[Surface]
    matrix: Floats
    joints: Floats | None
    weights: Sequence[float]
    owner: int

    def moves(self, layer: Layer) -> bool:
        """Whether the pose depends on it."""
        if layer.morph is None:
            return self.joints is not None and layer.kind in ("JOINTS", "WEIGHTS")
        return any(self.weights[layer.morph :][:1]) and layer.name in ("POSITION", "NORMAL")

    def morphed(self, name: str, layers: Layers) -> Floats | int:
        """(n, 3) what the morph targets add to that attribute."""
        found = ((weight, Layer(name, morph)) for morph, weight in enumerate(self.weights))
        return sum(weight * layers[layer] for weight, layer in found if layer in layers)

    def matrices(self, layers: Layers) -> Floats:
        """(n, 4, 4) for each vertex of a skin, and (4, 4) for all of any other."""
        if self.joints is None or (skin := skin_of(layers)) is None:
            return self.matrix
        joints, weights = skin
        joints = joints.astype(int).clip(0, len(self.joints) - 1)
        weights = weights / weights.sum(axis=1, keepdims=True).clip(1e-12)
        pairs = zip(joints.T, weights.T, strict=True)
        blended = np.asarray(sum(self.joints[at] * weight[:, None, None] for at, weight in pairs))
        # What a joint shrinks to nothing could not be put back, so it is taken unposed.
        blended[np.linalg.det(blended) == 0] = np.eye(4)
        return blended


def scene_nodes(tables: Json) -> list[Node]:
    """One for each of `shown_nodes`."""
    levels = {
        it: n for each in coarser_levels(tables).values() for n, it in enumerate(each, start=1)
    }
    nodes: list[Node] = []
    chain: list[int] = []
    for index, depth in shown_nodes(tables):
        entry, parent = tables["nodes"][index], chain[depth - 1] if depth else None
        chain[depth:] = [len(nodes)]
        matrix = _matrix(entry) if parent is None else nodes[parent].matrix @ _matrix(entry)
        name = entry.get("name") or (
            "mesh" in entry and tables["meshes"][entry["mesh"]].get("name")
        )
        nodes.append(Node(printable(str(name or "Node")), parent, matrix, levels.get(index, 0)))
    return nodes


def placements(document: Document) -> list[Placement]:
    tables = document.tables

    @cache
    def surfaces(mesh: int) -> list[Surface]:
        primitives = enumerate(tables["meshes"][mesh]["primitives"])
        return [Surface(document, mesh, at) for at, it in primitives if _has_faces(tables, it)]

    joints = _joint_matrices(document)
    found, shown = [], scene_nodes(tables)
    for owner, (index, _) in enumerate(shown_nodes(tables)):
        node, place = tables["nodes"][index], shown[owner].matrix
        if "mesh" not in node or not surfaces(node["mesh"]):
            continue
        skin = joints(node["skin"]) if "skin" in node else None
        weights = node.get("weights", tables["meshes"][node["mesh"]].get("weights", ()))
        for instance in _instances(document, node):
            matrix = place @ _matrix(instance) if instance else place
            if np.linalg.det(matrix) != 0:  # A scale of zero is another way to hide a node.
                found.append(
                    Placement(index, instance, surfaces(node["mesh"]), matrix, skin, weights, owner)
                )
    return found


def moved(matrices: Floats, points: Floats) -> Floats:
    """(n, 3) `points` through one matrix (4, 4), or each through its own (n, 4, 4)."""
    return turned(matrices, points) + matrices[..., :3, 3]


def turned(matrices: Floats, vectors: Floats) -> Floats:
    """The same for directions."""
    if matrices.ndim == 2:
        return vectors @ matrices[:3, :3].T
    return np.einsum("nij,nj->ni", matrices[:, :3, :3], vectors)


def mirrors(matrices: Floats) -> bool:
    return bool(np.sign(np.linalg.det(matrices)).sum() < 0)


def _has_faces(tables: Json, primitive: Json) -> bool:
    """Positions without data are all zero, however many there are said to be."""
    if not triangle_count(tables, primitive):
        return False
    positions = tables["accessors"][primitive["attributes"]["POSITION"]]
    return "bufferView" in positions or "sparse" in positions


def _joint_matrices(document: Document) -> Callable[[int], Floats | None]:
    """A skin's matrices (J, 4, 4) by its index. Joints may be hidden, or in no scene."""
    nodes = document.tables.get("nodes", ())
    parents = {child: at for at, node in enumerate(nodes) for child in node.get("children", ())}
    known: dict[int | None, Floats] = {None: np.eye(4)}

    def world(index: int) -> Floats:
        way = [index]
        while parents.get(way[-1]) not in known:
            way.append(parents[way[-1]])
            if len(way) > len(nodes):
                raise InputError("not a readable glTF file: a node is its own parent")
        for each in reversed(way):
            known[each] = known[parents.get(each)] @ _matrix(nodes[each])
        return known[index]

    @cache
    def matrices(index: int) -> Floats | None:
        skin = document.tables["skins"][index]
        if not skin["joints"]:
            return None
        posed = np.array([world(joint) for joint in skin["joints"]])
        if "inverseBindMatrices" not in skin:
            return posed
        binds = document.shaped(skin["inverseBindMatrices"], "skin", 16, rows=None)
        if len(binds) < len(posed):
            raise InputError("a skin has fewer bind matrices than joints")
        return posed @ finite(binds[: len(posed)], 0).reshape(-1, 4, 4).transpose(0, 2, 1)

    return matrices


def _instances(document: Document, node: Json) -> Sequence[Json | None]:
    accessors = instance_accessors(node)
    lists = {
        name.lower(): document.shaped(accessors[name], f"instances' {name}", width)
        for name, width in (("TRANSLATION", 3), ("ROTATION", 4), ("SCALE", 3))
        if name in accessors
    }
    if "rotation" in lists:
        lists["rotation"] = unit(lists["rotation"])
    rows = zip(*(each.tolist() for each in lists.values()), strict=False)
    return [dict(zip(lists, row, strict=True)) for row in rows] if lists else [None]


def _matrix(node: Json) -> Floats:
    if "matrix" in node:
        matrix = np.array(node["matrix"], dtype=float).reshape(4, 4).T
        matrix[3] = (0, 0, 0, 1)
        return matrix
    matrix = np.eye(4)
    matrix[:3, :3] = _rotation(node.get("rotation", (0, 0, 0, 1))) * np.array(
        node.get("scale", 1), float
    )
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _rotation(quaternion: Sequence[float]) -> Floats:
    x, y, z, w = unit(np.array(quaternion, dtype=float))
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross
