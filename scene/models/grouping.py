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
from ..results.records import ShapeStyleResult
from .boxes import are_parts, heaps, is_room

MOST_LOOSE_PARTS = 1000


class Grouping:
    """The scene as it is now: do not keep one across a change.

    A model is, in this order: an alternative; a collection that is marked as one or as an asset;
    what was restyled as one; those of `selected` that touch like parts; a parent with children.
    """

    def __init__(self, scene: Scene, selected: Iterable[Object] = ()) -> None:
        stored = scene.shape_style
        made = [each.collection for result in stored.results for each in result.alternatives]
        ours = filter(None, (*made, stored.originals))
        self._homes = {each: home for home in ours for each in home.objects}
        self._children: dict[Object, list[Object]] = defaultdict(list)
        for each in scene.objects:
            if parent := self._parent(each):
                self._children[parent].append(each)
        self._is_room = cache(self._find_is_room)
        self._tops: dict[Object, list[Object]] = {}
        self._assets: dict[Object, Collection] = {}
        for alternative in filter(None, made):
            self._unite(alternative.objects)
        collections = scene.collection.children_recursive
        separate = (each for each in collections if each.shape_style_grouping == "SEPARATE")
        apart = {each for collection in separate for each in collection.objects}
        for collection in filter(self._is_asset, collections):
            self._assets |= dict.fromkeys(self._unite(collection.all_objects), collection)
        for result in reversed(stored.results):
            self._unite(set(_restyled_as_one(result)) - apart)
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
        """Whether it is of an alternative, or an original that was put away."""
        return candidate in self._homes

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
        free = (
            e for e in held if self._parent(e) not in held and self._top_of(e) not in self._tops
        )
        tops = [each for each in free if any(map(has_shape, self._descendants(each)))]
        _, extras = modelled(tops)
        return sorted(tops, key=lambda e: (e in extras, -round(e.dimensions.length, 4), e.name))

    def _top_of(self, member: Object) -> Object:
        while member not in self._tops:
            parent = self._parent(member)
            if parent is None or (parent not in self._tops and self._is_room(parent)):
                break
            member = parent
        return member

    def _parent(self, child: Object) -> Object | None:
        """An alternative is a model of its own, wherever it hangs."""
        parent = child.parent
        return parent if parent and self._homes.get(parent) == self._homes.get(child) else None

    def _family(self, root: Object) -> Iterator[Object]:
        yield root
        for child in self._children[root]:
            branch = list(self._descendants(child))
            if not (self._is_room(root) and any(map(has_shape, branch))):
                yield from branch

    def _descendants(self, top: Object) -> Iterator[Object]:
        yield top
        for child in self._children[top]:
            yield from self._descendants(child)

    def _find_is_room(self, parent: Object) -> bool:
        children, choice = self._children[parent], parent.shape_style_model.grouping
        if not children or parent in self._homes:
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


def _restyled_as_one(result: ShapeStyleResult) -> list[Object]:
    """The original's objects or, once an alternative is kept, what has their place."""
    if result.kept:
        pairs = result.alternatives[result.kept - 1].stand_ins
        objects = [
            pair.stand_in if pair.homes or pair.stand_in else pair.original for pair in pairs
        ]
    else:
        objects = [pair.original for each in result.alternatives for pair in each.stand_ins]
    held = {each for each in objects if each and each.shape_style_model.grouping != "SEPARATE"}
    return list(held) if sum(each.parent not in held for each in held) > 1 else []


def _boxes(branches: Iterable[Iterable[Object]]) -> Floats:
    """(n, 2, 3) a box round each branch that adds to the look."""
    listed = [list(branch) for branch in branches]
    look = set(modelled([each for branch in listed for each in branch])[0])
    corners = [[world_box(each) for each in branch if each in look] for branch in listed]
    boxes = [[np.min(each, axis=(0, 1)), np.max(each, axis=(0, 1))] for each in corners if each]
    return np.reshape(boxes, (-1, 2, 3))
