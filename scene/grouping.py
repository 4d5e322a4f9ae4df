"""Which objects make one model. A model is known by its root: the parent of the others or, for a
collection, its largest object."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from bpy.types import Collection, Object, Scene

from ..algorithm.geometry.arrays import Floats
from .boxes import are_parts, is_room
from .shapes import has_shape, modelled
from .transforms import world_box


class Grouping:
    """The scene as it is now: do not keep one across a change.

    An unmarked collection is one model only if all of it is among `selected`.
    """

    def __init__(self, scene: Scene, selected: Iterable[Object] = ()) -> None:
        self._selected = set(selected)
        stored = scene.shape_style
        made = (each.collection for result in stored.results for each in result.alternatives)
        ours = filter(None, (*made, stored.originals))
        self._homes = {each: home for home in ours for each in home.objects}
        self._put_away = stored.originals
        self._children: dict[Object, list[Object]] = defaultdict(list)
        for each in scene.objects:
            if parent := self._parent(each):
                self._children[parent].append(each)
        self._collections: dict[Object, list[Collection]] = defaultdict(list)
        for collection in scene.collection.children_recursive:
            for each in collection.all_objects:
                self._collections[each].append(collection)
        self._is_room = cache(self._find_is_room)
        self._is_asset = cache(self._find_is_asset)
        self._tops = cache(self._find_tops)

    def roots(self, objects: Iterable[Object]) -> list[Object]:
        """The models that these belong to. An empty that holds a room stands for all in it."""
        roots: dict[Object, None] = {}
        for each in objects:
            root = self._root_of(each)
            if any(map(has_shape, self.members(root))):
                roots[root] = None
            elif self._is_room(each):
                roots |= dict.fromkeys(self.roots(self._children[each]))
        return list(roots)

    def members(self, root: Object) -> list[Object]:
        """All that goes where the model goes, lights and empties too. Parents come first."""
        asset = self.asset_of(root)
        if asset is None or root not in self._tops(asset):
            return list(self._family(root))
        tops = [root, *(each for each in self._tops(asset) if each != root)]
        return [each for top in tops for each in self._descendants(top)]

    def asset_of(self, member: Object) -> Collection | None:
        """The collection that is one model and holds this object, the outermost first."""
        if home := self._homes.get(member):
            return home if home != self._put_away else None
        return next(filter(self._is_asset, self._collections[member]), None)

    def is_ours(self, candidate: Object) -> bool:
        """Whether it is of an alternative, or an original that was put away."""
        return candidate in self._homes

    def _root_of(self, member: Object) -> Object:
        while (parent := self._parent(member)) and not self._is_room(parent):
            member = parent
        asset = self.asset_of(member)
        return next(iter(self._tops(asset)), member) if asset else member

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
        boxes = _boxes([[parent], *(list(self._descendants(each)) for each in children)])
        return any(map(self._is_room, children)) or (len(boxes) > 1 and is_room(boxes))

    def _find_is_asset(self, collection: Collection) -> bool:
        choice = collection.shape_style_grouping
        if choice != "AUTO":
            return choice == "ONE"
        if collection.asset_data:
            return len(boxes := self._top_boxes(collection)) < 2 or not is_room(boxes)
        shown = (each for each in collection.all_objects if has_shape(each) and each.visible_get())
        if not self._selected or not all(each in self._selected for each in shown):
            return False
        boxes = self._top_boxes(collection)
        _, extras = modelled(self._tops(collection))
        return are_parts(boxes) if len(boxes) > 1 else bool(extras)

    def _top_boxes(self, collection: Collection) -> Floats:
        return _boxes([list(self._descendants(each)) for each in self._tops(collection)])

    def _find_tops(self, collection: Collection) -> list[Object]:
        """Its objects that have no parent in it, the root first."""
        held = set(collection.all_objects)
        tops = [each for each in held if self._parent(each) not in held]
        shaped = [each for each in tops if any(map(has_shape, self._descendants(each)))]
        _, extras = modelled(shaped)
        # A camera or a light that merely shares the collection is no part of the model.
        return sorted(
            shaped, key=lambda each: (each in extras, -round(each.dimensions.length, 4), each.name)
        )


def _boxes(branches: list[list[Object]]) -> Floats:
    """(n, 2, 3) a box round each branch that adds to the look."""
    look = set(modelled([each for branch in branches for each in branch])[0])
    corners = [[world_box(each) for each in branch if each in look] for branch in branches]
    boxes = [[np.min(each, axis=(0, 1)), np.max(each, axis=(0, 1))] for each in corners if each]
    return np.reshape(boxes, (-1, 2, 3))
