"""The exemplar's swatches as the panel shows them. They are not saved, being quick to read."""

from dataclasses import dataclass

import bpy.utils.previews
import numpy as np

from ..algorithm import Swatch
from ..algorithm.geometry.srgb import to_srgb
from .convert.thumbnails import SIZE, fill_preview


@dataclass(frozen=True)
class Shown:
    label: str
    icon: int


class Swatches:
    """Those of the exemplar that was read last."""

    def __init__(self) -> None:
        self._exemplar_uid = 0
        self._shown: dict[str, Shown] = {}
        self._icons: bpy.utils.previews.ImagePreviewCollection | None = None

    def of(self, exemplar: bpy.types.Object | None) -> dict[str, Shown]:
        """By the finishes' names; empty for another exemplar."""
        return self._shown if exemplar and exemplar.session_uid == self._exemplar_uid else {}

    def show(self, exemplar_uid: int, swatches: tuple[Swatch, ...]) -> None:
        self.forget()
        self._exemplar_uid, self._icons = exemplar_uid, bpy.utils.previews.new()
        for each in swatches:
            rows, columns = (np.arange(SIZE) * length // SIZE for length in each.picture.shape[:2])
            preview = self._icons.new(each.name)
            fill_preview(preview, np.insert(to_srgb(each.picture[np.ix_(rows, columns)]), 3, 1, 2))
            self._shown[each.name] = Shown(each.material.name, preview.icon_id)

    def forget(self) -> None:
        if self._icons is not None:
            bpy.utils.previews.remove(self._icons)
        self._exemplar_uid, self._shown, self._icons = 0, {}, None


swatches = Swatches()
