"""Put one lamp's shade in the place of another's, pointing the same way (section 6)."""

import numpy as np

from ...assembly.assembly import Piece
from ...assembly.refusal import Refusal
from ...assembly.warps.basic import Place
from ...assembly.warps.struts import Struts
from ...curves.hoods import Hood
from ...geometry.arrays import Floats, unit
from ...geometry.contact import TOUCH
from ...parts.element import Element
from ...parts.shape import Shape
from .alignment import OPEN_JOINT
from .site import Fitted, Site

MOST_SQUEEZE = 1.45
"""How much more a shade may be scaled along its axis than across it, or less."""
_AROUND = np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)])


def hang(site: Site, exemplar: Shape, shade: Element, thickness: float) -> Fitted:
    """The shade where the old one was, on struts if nothing else holds it. Raises `Refusal`."""
    new, old = _hood(exemplar, shade), _hood(site.target, site.element)
    across, along = old.radius / new.radius, old.height / new.height
    across = thickness * float(np.clip(along, 0.92 * across, 1.12 * across))
    along = float(np.clip(along, across / MOST_SQUEEZE, across * MOST_SQUEEZE))
    along = min(along, 1.1 * old.height / new.height)
    # The end that is nearer the mount stays, since that is where the lamp holds it.
    end = -np.sign(old.axes[2, 2]) if abs(old.axes[2, 2]) > 0.99 else 1
    center = old.center + end * old.axes[2] * (old.height - along * new.height) / 2
    center = site.assembly.lift.move(center[None])[0]
    linear = old.axes.T @ np.diag([across, across, along]) @ new.axes
    fidelity = (min(across, along) / max(across, along)) ** 0.35
    piece = Piece.of(shade).then(Place.about(new.center, linear, center - new.center), fidelity)
    hood = Hood(center, old.axes, across * new.radius, along * new.height)
    if site.rest.samples.tree.query(piece.samples.points)[0].min() < 0.4 * TOUCH:
        return Fitted(site, (piece,))
    return Fitted(site, (piece.then(_struts(piece, hood, site.rest.samples.points)),))


def _hood(shape: Shape, shade: Element) -> Hood:
    up = -1 if shape.frame.mount == "ceiling" else 1
    samples = shape.surface.samples[shade.mask]
    parts = shape.surface.parts[samples.faces]
    return Hood.of(samples[parts == np.bincount(parts, samples.areas).argmax()], up)


def _struts(piece: Piece, hood: Hood, rest: Floats) -> Struts:
    """Bars to the wall, from where the `rest` (n, 3) of the lamp reaches furthest into the hood."""
    local = hood.local(rest)
    near_axis = np.linalg.norm(local[:, :2], axis=1) < 0.4 * hood.radius
    if not near_axis.any():
        raise Refusal(OPEN_JOINT)
    depth = local[near_axis, 2][np.abs(local[near_axis, 2]).argmin()]
    hub = hood.center + depth * hood.axes[2]
    level = hood.center + np.clip(depth, -0.4 * hood.height, 0.4 * hood.height) * hood.axes[2]
    spokes = unit(_AROUND @ hood.axes)
    lengths, _ = piece.caster.cast(np.tile(level, (len(spokes), 1)), spokes)
    if np.isinf(lengths).any() or abs(depth) > 0.8 * hood.height:
        raise Refusal(OPEN_JOINT)
    radius = 0.015 * hood.radius
    return Struts(hub, level + (lengths[:, None] - radius / 2) * spokes, radius)
