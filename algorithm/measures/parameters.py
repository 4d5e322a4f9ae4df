"""The numbers behind the measures: presets, their files, and the choice among them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from secrets import token_hex
from typing import TYPE_CHECKING, Any

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.errors import InputError
from ..parts.descriptors import LONGEST_WALK, NAMES

if TYPE_CHECKING:  # A preset is checked before there is any need for SciPy.
    from ..parts.frame import Frame

FORMAT = 3
MOST_BYTES = 10**7
PRESETS = Path(__file__).parents[2] / "presets"
SHIPPED = {name: PRESETS / f"{name}.json" for name in ("learned", "untrained")}
DEFAULT = "learned"
GENERAL = "general"
STYLE_TERMS = (
    *("curvature", "obliqueness", "diameter", "d2"),
    *("crease_angle", "crease_width", "crease_slant"),
)
CURVE_TERMS = ("centroid", "length", "shape", "view")


@dataclass(frozen=True, eq=False)
class KernelParameters:
    """The 62 parameters of Eqs. 2 to 4, and the thresholds on Eq. 7 and Eq. 8.

    Weights and sigmas are (14,), in the order of the descriptors' `NAMES`; `walk_weights` is (6,).
    """

    node_weights: Floats
    node_sigmas: Floats
    edge_weights: Floats
    edge_sigmas: Floats
    walk_weights: Floats
    element_threshold: float
    shape_threshold: float


@dataclass(frozen=True, eq=False)
class CurveParameters:
    """The 8 parameters of Eqs. 9 and 10, (4,) each by `CURVE_TERMS`, and the threshold."""

    weights: Floats
    sigmas: Floats
    threshold: float


@dataclass(frozen=True, eq=False)
class StyleParameters:
    """Each term's weight and the value at which it saturates, and the distance that matches."""

    weights: dict[str, float]
    ceilings: dict[str, float]
    match_threshold: float


@dataclass(frozen=True, eq=False)
class Preset:
    """`kernel` is the general one; `special` has those of some `scopes`, such as "chair+table".

    `command` made it, from data that `credits` names and `note` sums up.
    """

    kernel: KernelParameters
    style: StyleParameters
    curves: CurveParameters
    special: Mapping[str, KernelParameters] = field(default_factory=dict)
    name: str = ""
    note: str = ""
    command: str = ""
    credits: tuple[str, ...] = ()

    def between(self, one: "Frame", other: "Frame") -> KernelParameters:
        """The most particular kernel that there is for two models."""
        found = (self.special[scope] for scope in scopes(one, other) if scope in self.special)
        return next(found, self.kernel)


def scopes(one: "Frame", other: "Frame") -> tuple[str, ...]:
    """The names of the kernels that apply to two models: their classes', then their category's."""
    if one.category != other.category:
        return ()
    return "+".join(sorted((one.kind, other.kind))), one.category


def find_preset(choice: str | None = None) -> Preset:
    """The default preset, or one of `preset_names()`, or a file. Raises `InputError`."""
    choice = choice or DEFAULT
    if choice in SHIPPED:
        return load_preset(SHIPPED[choice])
    if Path(choice).suffix or len(Path(choice).parts) > 1 or Path(choice).is_file():
        return load_preset(Path(choice))
    learned = load_preset(SHIPPED["learned"])
    kernels = {GENERAL: learned.kernel, **learned.special}
    if choice not in kernels:
        raise InputError(f"{choice}: no such preset; give a file or {', '.join(preset_names())}")
    return replace(learned, kernel=kernels[choice], special={})


def preset_names() -> tuple[str, ...]:
    """The shipped presets, then the learned one's kernels, each of which can be forced."""
    return *SHIPPED, GENERAL, *load_preset(SHIPPED["learned"]).special


def load_preset(path: Path = SHIPPED[DEFAULT]) -> Preset:
    """Raises `InputError` for a file that is missing, damaged or from a newer version."""
    try:
        if path.stat().st_size > MOST_BYTES or not path.is_file():
            raise InputError(f"a preset is an ordinary file of at most {MOST_BYTES // 10**6} MB")
        return parse_preset(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: the preset cannot be read ({error.strerror})") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def save_preset(preset: Preset, path: Path) -> None:
    """Write it whole or not at all, making its folder if need be. Raises `OSError`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(8)}.part")
    try:
        draft.write_text(preset_text(preset), encoding="utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def preset_text(preset: Preset) -> str:
    kernels, style = {GENERAL: preset.kernel, **preset.special}, preset.style
    stored = {
        "format": FORMAT,
        "name": preset.name,
        "note": preset.note,
        "command": preset.command,
        "credits": preset.credits,
        "compatibility": {scope: _stored_kernel(each) for scope, each in kernels.items()},
        "curves": {
            "weights": dict(zip(CURVE_TERMS, map(_short, preset.curves.weights), strict=True)),
            "sigmas": dict(zip(CURVE_TERMS, map(_short, preset.curves.sigmas), strict=True)),
            "threshold": _short(preset.curves.threshold),
        },
        "style": {
            "weights": {name: _short(style.weights[name]) for name in STYLE_TERMS},
            "ceilings": {name: _short(style.ceilings[name]) for name in STYLE_TERMS},
            "match_threshold": _short(style.match_threshold),
        },
    }
    return json.dumps(stored, indent=2) + "\n"


def parse_preset(text: str | bytes) -> Preset:
    """The inverse of `preset_text`. Raises `InputError`."""
    try:
        return _preset(json.loads(text))
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"the preset is damaged: it has no {error}") from error
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"the preset is damaged: {error}") from error


def _short(value: float) -> float:
    return float(f"{value:.4g}")


def _stored_kernel(kernel: KernelParameters) -> dict[str, object]:
    tables = ("node_weights", "node_sigmas", "edge_weights", "edge_sigmas")
    return {
        **{t: dict(zip(NAMES, map(_short, getattr(kernel, t)), strict=True)) for t in tables},
        "walk_weights": [_short(each) for each in kernel.walk_weights],
        "element_threshold": _short(kernel.element_threshold),
        "shape_threshold": _short(kernel.shape_threshold),
    }


def _preset(stored: Any) -> Preset:
    if stored["format"] > FORMAT:
        raise InputError(
            f"the preset has format {stored['format']}, and this version of Shape Style reads "
            f"{FORMAT}; upgrade it, or learn the preset again"
        )
    if stored["format"] < 3:
        _add_roles(stored["compatibility"].values())
    kernels = {scope: _kernel(each) for scope, each in stored["compatibility"].items()}
    style = stored["style"]
    return Preset(
        kernels.pop(GENERAL),
        StyleParameters(
            {name: _number(style["weights"], name, 0, 1) for name in STYLE_TERMS},
            {name: _number(style["ceilings"], name) for name in STYLE_TERMS},
            _number(style, "match_threshold"),
        ),
        # Format 1 knew nothing of curves.
        load_preset(SHIPPED["untrained"]).curves
        if stored["format"] < 2
        else _curves(stored["curves"]),
        kernels,
        str(stored["name"]),
        str(stored["note"]),
        str(stored["command"]),
        tuple(map(str, stored["credits"])),
    )


def _add_roles(kernels: Any) -> None:
    """Older formats knew no roles. With no weight on them, their kernels are what they were.

    Their thresholds were widened wherever a base or a shade was exchanged, and now are for all.
    """
    for kernel in kernels:
        kernel["element_threshold"] *= 1.3
        for side in ("node", "edge"):
            kernel[f"{side}_weights"]["roles"], kernel[f"{side}_sigmas"]["roles"] = 0, 1


def _kernel(stored: Any) -> KernelParameters:
    def column(table: str, least: float = 1e-6) -> Floats:
        return np.array([_number(stored[table], name, least) for name in NAMES])

    walks = stored["walk_weights"]
    if len(walks) != LONGEST_WALK + 1:
        raise ValueError(f"it has {len(walks)} walk weights, not {LONGEST_WALK + 1}")
    kernel = KernelParameters(
        column("node_weights", 0),
        column("node_sigmas"),
        column("edge_weights", 0),
        column("edge_sigmas"),
        np.array([_number({"a walk weight": each}, "a walk weight", 0) for each in walks]),
        _number(stored, "element_threshold"),
        _number(stored, "shape_threshold"),
    )
    if not kernel.node_weights.sum() * kernel.walk_weights[0]:
        raise ValueError("its node weights, or its first walk weight, are zero")
    return kernel


def _curves(stored: Any) -> CurveParameters:
    return CurveParameters(
        np.array([_number(stored["weights"], name, 0) for name in CURVE_TERMS]),
        np.array([_number(stored["sigmas"], name) for name in CURVE_TERMS]),
        _number(stored, "threshold"),
    )


def _number(table: Any, key: str, least: float = 1e-6, most: float = 1e3) -> float:
    value = table[key]
    if not (isinstance(value, int | float) and least <= value <= most):
        raise ValueError(f"{key} is {value!r}, not a number from {least:g} to {most:g}")
    return float(value)
