"""Which objects make one model. A model is known by its root: the parent of the others or, where
it has several parentless objects, the largest of them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from bpy.types import Collection, Object, Scene

from ...algorithm.geometry.arrays import Floats
from ..convert.shapes import has_shape, modelled
from ..convert.transforms import world_box
from ..results.listing import everywhere, members_of, parts_of, pictured
from .boxes import are_parts, heaps, is_room

MOST_LOOSE_PARTS = 1000


class Grouping:
    """The scene as it is now: do not keep one across a change.

    A model is, in this order: an alternative's picture in a row; a collection that is marked as
    one or as an asset; what was restyled as one; those of `selected` that touch like parts; a
    parent with children.
    """

    def __init__(self, scene: Scene, selected: Iterable[Object] = ()) -> None:
        results = everywhere()
        self._pictures = {each: (r.name, rank) for each, (r, rank) in pictured(scene).items()}
        self._borrowed = {each for result in results for each in parts_of(result)}
        self._children: dict[Object, list[Object]] = defaultdict(list)
        for each in scene.objects:
            if each.parent:
                self._children[each.parent].append(each)
        self._is_room = cache(self._find_is_room)
        self._tops: dict[Object, list[Object]] = {}
        self._assets: dict[Object, Collection] = {}
        for shown in set(self._pictures.values()):
            self._unite(each for each, own in self._pictures.items() if own == shown)
        collections = scene.collection.children_recursive
        separate = (each for each in collections if each.shape_style_grouping == "SEPARATE")
        apart = {each for collection in separate for each in collection.objects}
        for collection in filter(self._is_asset, collections):
            self._assets |= dict.fromkeys(self._unite(collection.all_objects), collection)
        for result in reversed(results):
            self._unite(set(_loose(members_of(result))) - apart)
        self._unite_touching(set(map(self._top_of, selected)) - apart)

    def roots(self, objects: Iterable[Object]) -> list[Object]:
        """The models that these belong to. An empty that holds a room stands for all in it."""
        roots: dict[Object, None] = {}
        for top in dict.fromkeys(map(self._top_of, objects)):
            root = self._tops.get(top, [top])[0]
            if root in self._tops or any(map(has_shape, self._family(root))):
                roots[root] = None
            elif self._is_room(root):
                roots |= dict.fromkeys(self.roots(self._children[root]))
        return list(roots)

    def members(self, root: Object) -> list[Object]:
        """All that goes where the model goes, lights and empties too. Parents come first."""
        if root not in self._tops:
            return list(self._family(root))
        tops = [root, *(each for each in self._tops[root] if each != root)]
        return [each for top in tops for each in self._descendants(top)]

    def asset_of(self, root: Object) -> Collection | None:
        """The collection that makes the model one, if any."""
        return self._assets.get(root)

    def is_ours(self, candidate: Object) -> bool:
        """Whether it only pictures an alternative."""
        return candidate in self._pictures

    def _unite(self, objects: Iterable[Object]) -> list[Object]:
        """Makes one model of those that are in none yet, and returns its parentless objects."""
        tops = self._parentless(objects)
        self._tops |= dict.fromkeys(tops, tops)
        return tops

    def _unite_touching(self, objects: Iterable[Object]) -> None:
        free = (each for each in objects if each.shape_style_model.grouping != "SEPARATE")
        tops = self._parentless(each for each in free if not self._is_room(each))
        if not 1 < len(tops) <= MOST_LOOSE_PARTS:
            return
        boxes = np.concatenate([_boxes([self._descendants(each)]) for each in tops])
        for heap in heaps(boxes):
            together = [tops[index] for index in heap]
            look = _boxes(map(self._descendants, together)) if len(heap) > 1 else boxes[heap]
            if are_parts(look) if len(look) > 1 else len(heap) > 1:  # Or one with its LODs.
                self._unite(together)

    def _parentless(self, objects: Iterable[Object]) -> list[Object]:
        """The root first. A camera or a light that is merely among them is left out."""
        held = set(objects)
        free = (e for e in held if e.parent not in held and self._top_of(e) not in self._tops)
        tops = [each for each in free if any(map(has_shape, self._descendants(each)))]
        _, extras = modelled(tops)
        return sorted(tops, key=lambda e: (e in extras, -round(e.dimensions.length, 4), e.name))

    def _top_of(self, member: Object) -> Object:
        while member not in self._tops:
            parent = member.parent
            if parent is None or (parent not in self._tops and self._stands_apart(member)):
                break
            member = parent
        return member

    def _stands_apart(self, child: Object) -> bool:
        return child not in self._borrowed and self._is_room(child.parent)

    def _family(self, root: Object) -> Iterator[Object]:
        yield root
        for child in self._children[root]:
            branch = list(self._descendants(child))
            if not (self._stands_apart(child) and any(map(has_shape, branch))):
                yield from branch

    def _descendants(self, top: Object) -> Iterator[Object]:
        yield top
        for child in self._children[top]:
            yield from self._descendants(child)

    def _find_is_room(self, parent: Object) -> bool:
        children = [each for each in self._children[parent] if each not in self._borrowed]
        choice = parent.shape_style_model.grouping
        if not children:
            return False
        if choice != "AUTO":
            return choice == "SEPARATE"
        boxes = _boxes([[parent], *map(self._descendants, children)])
        return any(map(self._is_room, children)) or is_room(boxes)

    def _is_asset(self, collection: Collection) -> bool:
        if collection.shape_style_grouping == "AUTO" and collection.asset_data:
            tops = self._parentless(collection.all_objects)
            return not is_room(_boxes(map(self._descendants, tops)))
        return collection.shape_style_grouping == "ONE"


def _loose(objects: list[Object]) -> list[Object]:
    """Those that were restyled as one model, if no parent holds them together."""
    held = {each for each in objects if each.shape_style_model.grouping != "SEPARATE"}
    return list(held) if sum(each.parent not in held for each in held) > 1 else []


def _boxes(branches: Iterable[Iterable[Object]]) -> Floats:
    """(n, 2, 3) a box round each branch that adds to the look."""
    listed = [list(branch) for branch in branches]
    look = set(modelled([each for branch in listed for each in branch])[0])
    corners = [[world_box(each) for each in branch if each in look] for branch in listed]
    boxes = [[np.min(each, axis=(0, 1)), np.max(each, axis=(0, 1))] for each in corners if each]
    return np.reshape(boxes, (-1, 2, 3))
