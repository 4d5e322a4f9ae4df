"""Where a result's aspects and borrowed parts are, for the viewport to point at and to hold."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ...assembly.adjusting.adjust import mounts_of
from ...assembly.adjusting.repeats import repeats_of
from ...assembly.assembly import Assembly, warped
from ...assembly.refusal import Refusal
from ...edits.aspects import NAMES, aspect_of, sample_aspects
from ...edits.edit import Edit
from ...geometry.arrays import Floats, Ints
from ...geometry.mesh import Mesh, join
from ...geometry.sampling import thin
from ...parts.aspects import ASPECTS, FINISH
from .replaying import Replay
from .segmenting import painted, restored
from .views import NONE, Grip, Layout, Segmentation

SPOTS = 4000
"""For the target, and a tenth as many for each piece."""


def layout_of(replay: Replay) -> Layout:
    pair, assembly = replay.marked.pair, replay.solution.assembly
    offered = {step.aspect for step in replay.steps} | {FINISH}
    for edit in pair.candidates:
        if (aspect := aspect_of(edit, pair.target)) not in offered and _has_a_place(edit, replay):
            offered.add(aspect)
    grips = [_grip(replay, n) for n, change in enumerate(assembly.changes) if change.pieces]
    points, labels = _spots(replay)
    return Layout(
        tuple(each for each in ASPECTS if each in offered),
        replay.steps,
        tuple(grips),
        restored(pair.target, points),
        labels,
    )


def _has_a_place(edit: Edit, replay: Replay) -> bool:
    """Ornaments are proposed for any target, and most have nowhere to go."""
    trials = replay.marked.pair.trials
    for seed in (trials.start, replay.fitted) if edit.kind == "add" else ():
        with suppress(Refusal):
            return bool(trials.made(seed, edit))
    return edit.kind != "add"


def _grip(replay: Replay, place: int) -> Grip:
    assembly, index = replay.solution.assembly, replay.places[place]
    if made := replay.adjustments.get(place):
        mounts, adjustment = made.mounts, made.adjustment
        pieces = assembly.changes[place].pieces
    else:
        mounts, adjustment = mounts_of(assembly, place), replay.steps[index].adjustment
        pieces = tuple(each.piece for each in mounts)
    frames = np.tile(np.eye(4), (len(mounts), 1, 1))
    frames[:, :3] = [np.column_stack([each.axes, each.pivot]) for each in mounts]
    twins = np.repeat(np.arange(len(pieces)), [each.sketch.face_count for each in pieces])
    return Grip(
        index,
        np.linalg.inv(assembly.target.frame.matrix) @ frames,
        adjustment,
        adjustment.repeats or repeats_of(replay.fitted.assembly.changes[place].pieces),
        painted(assembly.target, join([each.sketch for each in pieces]), twins),
    )


def _spots(replay: Replay) -> tuple[Floats, Ints]:
    """Points (n, 3) all over the result, each with its aspect and its step, or `NONE` (n, 2)."""
    assembly, target = replay.solution.assembly, replay.marked.pair.target
    samples, aspects = target.surface.samples, sample_aspects(target)
    kept = np.flatnonzero(assembly.kept)
    kept = kept[thin(len(kept), SPOTS)]
    points = [assembly.lift.move(samples.points[kept])]
    labels = [np.column_stack([aspects[kept], np.full(len(kept), NONE)])]
    for index, change in zip(replay.places, assembly.changes, strict=True):
        own = [NAMES.index(each) for each in replay.steps[index].aspects]
        for piece in change.pieces:
            points.append(piece.samples.points[thin(len(piece.samples), SPOTS // 10)])
            # A whole frame's leg is a leg, where the old one was.
            found = aspects[samples.tree.query(points[-1])[1]]
            found = np.where(np.isin(found, own), found, own[0])
            labels.append(np.column_stack([found, np.full(len(found), index)]))
    return np.concatenate(points), np.concatenate(labels)


def as_it_stands(view: Segmentation, assembly: Assembly) -> Segmentation:
    """The target's `view` on the surface of a result. A piece has the cells that it replaced."""
    target = assembly.target
    cells = view.surface.as_mesh().transformed(target.frame.matrix)
    labels = view.surface.labels

    def labelled(mesh: Mesh, elements: tuple[int, ...]) -> Mesh:
        among = view.members[list(elements)].any(axis=0)[labels] if elements else labels >= 0
        nearest = cKDTree(assembly.lift.move(cells.face_centers[among])).query(mesh.face_centers)[1]
        return replace(mesh, face_tags=labels[among][nearest])

    kept = ~view.members[assembly.removed].any(axis=0)[labels]
    remains = warped(cells.select(kept), assembly.adaptations)
    pieces = (labelled(p.sketch, c.removed) for c in assembly.changes for p in c.pieces)
    whole = join([remains, *pieces])
    assert whole.face_tags is not None
    whole = whole.select(whole.face_tags >= 0)
    return replace(view, surface=painted(target, whole, np.asarray(whole.face_tags)))
