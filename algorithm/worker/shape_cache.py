"""The analyses that the worker keeps, so that reruns and steps pay for none."""

from collections import OrderedDict

from ..analysis.orientation.overrides import Overrides
from ..geometry.mesh import Mesh
from ..pipeline.api import Shape, analyze
from .messages import digest


class ShapeCache:
    """The latest Shapes by their mesh's content. The newest two stay, however large."""

    def __init__(self, max_shapes: int = 32, max_triangles: int = 1_000_000) -> None:
        self._max_shapes = max_shapes
        self._max_triangles = max_triangles
        self._entries: OrderedDict[str, tuple[Shape, int]] = OrderedDict()

    def shape(self, mesh: Mesh, overrides: Overrides | None = None) -> Shape:
        key = digest((mesh, overrides or Overrides()))
        if key not in self._entries:
            self._entries[key] = analyze(mesh, overrides), mesh.triangle_count
        self._entries.move_to_end(key)
        while len(self._entries) > 2 and self._overfull():
            self._entries.popitem(last=False)
        return self._entries[key][0]

    def _overfull(self) -> bool:
        triangles = sum(count for _, count in self._entries.values())
        return len(self._entries) > self._max_shapes or triangles > self._max_triangles
