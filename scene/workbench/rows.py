"""The rows under the alternative in hand: what is known of them, and which is open.

It holds none of Blender's data but icons, and is not saved.
"""

from dataclasses import dataclass, field

import bpy.utils.previews
import numpy as np
from bpy.types import Context
from mathutils import Euler, Matrix

from ...algorithm import Adjustment, Candidate, InputError, Step
from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.views import NONE, Grip, Layout
from ..convert.thumbnails import fill_preview
from ..models.selection import remembered
from ..results.listing import pending, shown_rank
from .history import Draft, Lender, draft_of
from .pointing import to_world
from .snapshots import Handle


@dataclass(frozen=True, eq=False)
class Laid:
    """A draft's layout. `upright` (4, 4) leads from its root's coordinates to the layout's."""

    draft: Draft
    stamp: object
    upright: Floats
    layout: Layout

    @property
    def to_world(self) -> Matrix:
        return to_world(self.draft.target, self.upright)


@dataclass(frozen=True, eq=False)
class Shelf:
    """The `candidates` for an `aspect` of a `target`. Their steps count these `lenders`."""

    target: Handle
    lenders: tuple[Lender, ...]
    aspect: str
    stamp: object
    candidates: tuple[Candidate, ...]


@dataclass
class Rows:
    """Nothing is worked out before the panel `is_seen`. `draft` is the one that it last showed.

    `aspect` is the open row, and `held` the index of its step that has the gizmo. `dragged` is
    that step's adjustment during a drag. `clicked` is a point (3,) in the coordinates of a
    target's root, whose row opens once it is known. `ahead` has a stamp, and how many of the
    candidates have been built for it.
    """

    is_seen: bool = False
    draft: Draft | None = None
    laid: Laid | None = None
    shelf: Shelf | None = None
    ahead: tuple[object, int] | None = None
    aspect: str = ""
    held: int = NONE
    dragged: Adjustment | None = None
    clicked: Floats | None = None
    icons: list[int] = field(default_factory=list)
    _previews: bpy.utils.previews.ImagePreviewCollection | None = None

    def open(self, aspect: str, held: int = NONE) -> None:
        self.aspect, self.held, self.dragged = aspect, held, None

    def stock(self, shelf: Shelf | None, pictures: list[Floats]) -> None:
        if self._previews is not None:
            bpy.utils.previews.remove(self._previews)
        self.shelf, self.icons = shelf, []
        self._previews = bpy.utils.previews.new() if pictures else None
        for number, picture in enumerate(pictures):
            assert self._previews is not None
            preview = self._previews.new(str(number))
            fill_preview(preview, picture)
            self.icons.append(preview.icon_id)

    def forget(self) -> None:
        self.is_seen, self.draft, self.laid, self.clicked = False, None, None, None
        self.open("")
        self.stock(None, [])

    def layout_for(self, draft: Draft) -> Layout | None:
        laid = self.laid
        is_true = laid and (laid.draft.target, laid.draft.steps) == (draft.target, draft.steps)
        return laid.layout if laid and is_true else None

    def steps_for(self, draft: Draft) -> tuple[Step, ...]:
        """Steps that an earlier release saved learn their aspects from the layout."""
        layout = self.layout_for(draft)
        return layout.steps if layout and len(layout.steps) == len(draft.steps) else draft.steps

    def candidates_for(self, draft: Draft) -> tuple[Candidate, ...]:
        """The open row's. They still serve while they are being judged anew."""
        shelf, wanted = self.shelf, (draft.target, draft.lenders, self.aspect)
        is_its = shelf and (shelf.target, shelf.lenders, shelf.aspect) == wanted
        return shelf.candidates if shelf and is_its else ()

    def grip_for(self, draft: Draft) -> Grip | None:
        """The held step's, or else that of the open row's first."""
        layout = self.layout_for(draft)
        if layout is None or len(layout.steps) != len(draft.steps):
            return None
        grips = [each for each in layout.grips if layout.steps[each.step].aspect == self.aspect]
        return min(grips, key=lambda each: each.step != self.held, default=None)

    def follow_click(self, draft: Draft) -> None:
        if self.clicked is None or not (self.laid and (layout := self.layout_for(draft))):
            return
        aspect, step = layout.at((self.laid.upright @ np.append(self.clicked, 1))[:3])
        if aspect not in layout.aspects and step != NONE:
            aspect = layout.steps[step].aspect
        self.clicked = None
        self.open(aspect if aspect in layout.aspects else "", step)


rows = Rows()


@remembered
def in_hand(context: Context) -> Draft | str | None:
    """The active result's alternative that is shown; or why it cannot be changed."""
    stored = context.scene.shape_style
    results = pending(context.scene)
    active = stored.results[:][stored.active_result :][:1] or results[-1:]
    if not (active and active[0] in results and shown_rank(active[0]) and active[0].exemplar_name):
        return None
    try:
        return draft_of(context.scene, active[0], shown_rank(active[0]))
    except InputError as error:
        return str(error)


def draft_in_hand(context: Context) -> Draft | None:
    draft = in_hand(context)
    return draft if isinstance(draft, Draft) else None


def room_of(context: Context, draft: Draft) -> list[Draft]:
    """The other pieces that show an alternative after one of the same exemplars."""
    scene, found = context.scene, dict[str, Draft]()
    own = scene.shape_style.results[draft.result].batch
    exemplars = {each.handle for each in draft.lenders}
    for result in (e for e in pending(scene) if shown_rank(e) and e.batch != own):
        try:
            other = draft_of(scene, result, shown_rank(result))
        except InputError:
            continue
        if other.lenders[0].handle in exemplars:
            found.setdefault(result.batch, other)
    return list(found.values())


def pose(adjustment: Adjustment, with_scale: bool = True) -> Matrix:
    """In a part's own axes."""
    scale = adjustment.scale if with_scale else None
    return Matrix.LocRotScale(adjustment.move, Euler(adjustment.turn), scale)


def frame_of(grip: Grip, adjustment: Adjustment) -> Matrix:
    """The leading piece's own axes in the world, each as long as the target's diagonal."""
    assert rows.laid
    return rows.laid.to_world @ Matrix(grip.frames[0].tolist()) @ pose(adjustment, with_scale=False)
