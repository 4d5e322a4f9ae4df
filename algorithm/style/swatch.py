"""A material that tiles, made from one whose textures were baked for its own model."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import TINY, Floats, Ints, norms, unit
from ..geometry.material import REPEATING, Map, Material, Picture
from ..geometry.sampling import thin
from ..geometry.srgb import to_bytes
from ..parts.shape import Shape
from .cuttings import Places, find_places, offsets_of, texel_length
from .finish import Finish
from .looks import Look
from .quilting import quilt
from .style import style_of
from .texels import CHANNELS, THUMBNAIL, encoded, maps_of

FINEST, WIDTH = 0.00125, 0.64
"""In meters: a swatch's smallest pixel, and the least that it covers before it repeats."""
COARSE = 0.0025
"""Texels of more meters than this would show as steps in a cutting that lies askew."""
SIDES = (128, 512)
MOST_PIXELS = 300_000
"""In all of a swatch's cuttings."""
MOST_CUTTINGS = 16
LEAST_SHARE = 0.01
"""A look that less of the model shows, such as a keyhole's, is too small to cut from."""
GRAIN_LENGTH = 0.4
LIGHT, COLOR, ROUGHNESS, METALLIC, TILT = 0, np.s_[:3], 3, 4, np.s_[5:]
"""A cutting's channels. Colors are logarithms, in which a baked shadow only adds."""
_DARKEST = 0.004
_OPPONENT = np.array([[2, 2, 2], [3, -3, 0], [1, 1, -2]], np.float32) / 6
"""From red, green and blue to lightness and two hues."""


def swatch_of(shape: Shape, look: Look, name: str, is_hard: bool) -> Finish:
    """Where the look has no plain place to cut from, it has only its colors."""
    maps = {key: each for key, each in maps_of(look.material).items() if key in CHANNELS}
    plain = Finish.plain(name, look.color, look.values[3], look.values[4])
    if not maps or look.own.mean() < LEAST_SHARE:
        return plain
    leading = maps.get("color") or next(iter(maps.values()))
    pixel = max(texel_length(look, leading), FINEST * shape.meter)
    side = int(np.clip(2 ** np.ceil(np.log2(WIDTH * shape.meter / pixel) - 0.01), *SIDES))
    largest = min(0.6 * side * pixel, 0.5)
    found = 4 * pixel < largest and find_places(shape, look, leading, pixel, largest)
    grained = is_hard and look.is_wooden and not style_of(shape).is_of_rods
    if not found:
        return _mottled(plain, look, grained) if is_hard and "color" in maps else plain
    places, size = found
    counts = np.maximum(0.9 * size / pixel, 3).astype(int)
    # A glance at all of them decides which are cut in full.
    glances = _cut(look, maps, places, 0.9 * size, np.minimum(counts, 24), smooth=False)
    chosen = _plainest(glances, look)
    chosen = chosen[thin(len(chosen), int(np.clip(MOST_PIXELS / counts.prod(), 3, MOST_CUTTINGS)))]
    size = counts * pixel
    if grained:  # Grain runs on, so short cuttings can be drawn out along it.
        counts[0] = np.clip(GRAIN_LENGTH * side, counts[0], 3 * counts[0])
    cuttings = _cut(look, maps, places[chosen], size, counts, smooth=pixel > COARSE * shape.meter)
    detail = _detail(cuttings)
    if is_hard:
        detail = _without_marks(detail)
    tile, color = quilt(detail, side), look.color
    if is_hard and "color" in maps:
        # A baked shadow changes slowly too, so the clouds are held to the grain's strength.
        slow = (glances - _detail(glances))[..., COLOR].reshape(-1, 3)
        tile[..., COLOR] += _clouds(slow, 2.5 * tile[..., LIGHT].std(), side, grained)
        color = _in_the_open(glances, look)
    plain = Finish.plain(name, color, look.values[3], look.values[4])
    material = _material(plain, tile, look, set(maps))
    return Finish(material, color, np.zeros(2), np.eye(2) * shape.meter / (side * pixel))


def _cut(
    look: Look, maps: dict[str, Map], places: Places, size: Floats, counts: Ints, smooth: bool
) -> Floats:
    """(n, across, along, 7) cuttings of a `size` (2,), with `counts` (2,) pixels."""
    lines = (((np.arange(n) + 0.5) / n - 0.5) * s for n, s in zip(counts, size, strict=True))
    offsets = offsets_of(*lines)
    cuttings = np.zeros((len(places.spots), *offsets.shape[:2], 7), np.float32)
    for name, image in maps.items():
        seen = look.paintwork.texels.at(image, places.around(image, offsets), smooth)
        if name == "color":
            cuttings[..., COLOR] = np.log(seen.clip(0) + _DARKEST) @ _OPPONENT.T
        elif name == "normal":  # Its tilts are along u and v, and a swatch's along its grain.
            turns = unit(places.steps(image)).transpose(0, 2, 1).astype(np.float32)
            cuttings[..., TILT] = (2 * seen[..., :2] - 1) @ turns[:, None]
        else:
            cuttings[..., ROUGHNESS if name == "roughness" else METALLIC] = seen[..., 0]
    return cuttings


def _detail(cuttings: Floats) -> Floats:
    """Without what changes slowly over each cutting: shadows, highlights and curvature."""
    across, along = (_slow_waves(length) for length in cuttings.shape[1:3])
    planes = cuttings.transpose(0, 3, 1, 2)
    slow = across @ (across.T @ planes @ along) @ along.T
    return np.ascontiguousarray((planes - slow).transpose(0, 2, 3, 1))


def _without_marks(detail: Floats) -> Floats:
    """A joint, a nail or a chip would be seen to repeat, so nothing may stand out of the grain."""
    flat = detail.reshape(-1, detail.shape[-1])
    limits = 3.5 * np.median(np.abs(flat[thin(len(flat), 5000)]), axis=0) + np.float32(0.004)
    return limits * np.tanh(detail / limits)


def _mottled(plain: Finish, look: Look, grained: bool) -> Finish:
    """For a look that is only on members too slight to cut from: clouds in its own colors."""
    colors = np.log(look.paintwork.values[look.own, :3] + _DARKEST) @ _OPPONENT.T
    tile = np.zeros((SIDES[1] // 2, SIDES[1] // 2, 7), np.float32)
    tile[..., COLOR] = _clouds(colors, 0.25, len(tile), grained)
    material = _material(plain, tile, look, {"color"})
    return Finish(material, plain.color, np.zeros(2), np.eye(2) / WIDTH)


def _clouds(colors: Floats, most: float, side: int, grained: bool) -> Floats:
    """(side, side, 3) clouds that tile, and wander as `colors` (n, 3) do, up to a `most`."""
    colors = colors[thin(len(colors), 5000)] - np.median(colors, axis=0)
    axis = np.linalg.eigh(colors.T @ colors)[1][:, -1]
    noise = np.random.default_rng(0).standard_normal((side, side))
    across, along = np.meshgrid(*[np.fft.fftfreq(side, 1 / side)] * 2, indexing="ij")
    falloff = (np.hypot(across, (5 if grained else 1) * along) + 4) ** -1.6
    clouds = np.fft.ifft2(np.fft.fft2(noise) * falloff).real
    strength = min(1.2 * np.median(np.abs(colors @ axis)), most)
    return (clouds - clouds.mean())[..., None] / clouds.std() * strength * axis


def _in_the_open(glances: Floats, look: Look) -> Floats:
    """(3,) the look's color on its flat places, where the least shadow is baked in."""
    found = np.exp(glances[..., COLOR] @ np.linalg.inv(_OPPONENT).T).mean(axis=(1, 2)) - _DARKEST
    lighter = found[found.sum(axis=1) >= np.quantile(found.sum(axis=1), 0.25)]
    return np.clip(np.median(lighter, axis=0), 0.9 * look.color, 1.5 * look.color).clip(0, 1)


def _slow_waves(length: int) -> Floats:
    """(length, k) orthonormal polynomials. Few pixels get few, or their grain would go too."""
    degree = min((length + 4) // 7, 3)
    return np.linalg.qr(np.vander(np.linspace(-1, 1, length), degree + 1))[0].astype(np.float32)


def _plainest(cuttings: Floats, look: Look) -> Ints:
    """The better half: of the look's own color, and without carvings, joints, nails or stains."""
    means, detail = cuttings.mean(axis=(1, 2)), _detail(cuttings).reshape(len(cuttings), -1, 7)
    usual = np.log(look.color + _DARKEST) @ _OPPONENT.T
    flaws = norms((means[:, COLOR] - usual) * (3, 12, 12))
    for values in (detail[..., LIGHT], norms(detail[..., TILT]), norms(detail[..., 1:3])):
        peaks = np.quantile(np.abs(values), 0.98, axis=1) + 0.01
        # Grain that is fainter than usual is no better: it is often a blurred underside.
        ratios = np.log(peaks / np.quantile(peaks, 0.4))
        flaws += np.maximum(1.5 * ratios, -0.5 * ratios)
    return np.sort(np.argsort(flaws.round(4), kind="stable")[: max(len(flaws) // 2, 3)])


def _material(plain: Finish, detail: Floats, look: Look, channels: set[str]) -> Material:
    """Roughness and metalness share an image, in its green and blue, as in glTF."""
    ratios = np.exp(detail[..., COLOR] @ np.linalg.inv(_OPPONENT).T)
    colors = ratios * ((plain.color + _DARKEST) / ratios.mean(axis=(0, 1))).astype(np.float32)
    colors = (colors - np.float32(_DARKEST)).clip(0, 1)
    maps = {"color": Map({REPEATING: encoded(to_bytes(colors))}, srgb=True)}
    if channels & {"roughness", "metallic"}:
        values = detail[..., [ROUGHNESS, ROUGHNESS, METALLIC]] * (0, 1, 1) + (1, *look.values[3:])
        tiles = {REPEATING: _data_image(values)}
        for key, band in (("roughness", 1), ("metallic", 2)):
            maps[key] = Map(tiles, grade=np.outer(np.eye(4)[band], np.ones(3)))
    if "normal" in channels:
        tilts = detail[..., TILT]
        upward = np.sqrt((1 - norms(tilts) ** 2).clip(TINY))
        maps["normal"] = Map({REPEATING: _data_image((np.dstack([tilts, upward]) + 1) / 2)})
    step = len(colors) // THUMBNAIL
    thumbnail = colors.reshape(THUMBNAIL, step, THUMBNAIL, step, 3).mean(axis=1).mean(axis=2)
    return replace(plain.material, texture=thumbnail / (plain.color + TINY), maps=maps, tint=None)


def _data_image(values: Floats) -> Picture:
    return encoded(np.rint(255 * values.clip(0, 1)).astype(np.uint8))
