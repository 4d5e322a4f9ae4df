"""Giving a glTF's nodes other meshes, with the skins and animations that go with a mesh."""

import re
from collections import Counter
from collections.abc import Sequence

from ..materials import Json
from .builder import Builder
from .schema import INSTANCING, POINTER

WITH_THE_MESH = ("mesh", "skin", "weights")


class Rehousing:
    def __init__(self, builder: Builder) -> None:
        self._builder, self._nodes = builder, builder.tables["nodes"]
        self._meshes = list(builder.tables["meshes"])
        self._users = Counter(node.get("mesh") for node in self._nodes)
        self._vacated: dict[int, Json] = {}
        self._holders: dict[int, list[int]] = {}

    def vacate(self, index: int) -> None:
        """Take the mesh from a node, before it or new children of it are given others."""
        node = self._nodes[index]
        self._vacated[index] = {key: node.pop(key) for key in WITH_THE_MESH if key in node}
        self._holders[index] = []
        self._users[self._vacated[index]["mesh"]] -= 1
        if node.get("extensions", {}).pop(INSTANCING, None) and not node["extensions"]:
            del node["extensions"]

    def child(self, parent: int, node: Json) -> int:
        index = self._builder.add("nodes", node)
        self._nodes[parent].setdefault("children", []).append(index)
        return index

    def house(self, owner: int, holder: int, primitives: Sequence[Json], name: str = "") -> None:
        """Have `holder` show `primitives` in the place of the mesh that `owner` had."""
        if not primitives:
            return
        had = self._vacated[owner]
        index, old = had["mesh"], self._meshes[had["mesh"]]
        mesh = {**old, "primitives": list(primitives), **({"name": name} if name else {})}
        meshes = self._builder.tables["meshes"]
        if mesh == old == meshes[index]:
            self._users[index] += 1
        elif self._users[index]:
            index = self._builder.add("meshes", mesh)
        else:  # Under its old number, by which an extension may know it.
            meshes[index], self._users[index] = mesh, 1
        self._nodes[holder].update(had, mesh=index)
        self._holders[owner].append(holder)

    def follow_animations(self) -> None:
        """What drove a node's morph targets drives those of each node that now holds its mesh."""
        animations = self._builder.tables.get("animations", [])
        for animation in animations:
            animation["channels"] = [new for it in animation["channels"] for new in self._led(it)]
        animations[:] = [each for each in animations if each["channels"]]

    def _led(self, channel: Json) -> list[Json]:
        target = channel["target"]
        if target.get("path") == "weights" and target.get("node") in self._holders:
            targets = [{**target, "node": each} for each in self._holders[target["node"]]]
            return [{**channel, "target": each} for each in targets]
        pointer = target.get("extensions", {}).get(POINTER, {}).get("pointer", "")
        found = re.fullmatch(r"/nodes/(\d{1,9})(/weights.*)", pointer)
        if not found or int(found[1]) not in self._holders:
            return [channel]
        pointers = ({"pointer": f"/nodes/{it}{found[2]}"} for it in self._holders[int(found[1])])
        return [{**channel, "target": {**target, "extensions": {POINTER: it}}} for it in pointers]
