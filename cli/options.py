"""Options that several commands share: what a user may say about a model, and about a transfer."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..algorithm import FINISHES, Mesh, Overrides, Settings
from ..algorithm.analysis.orientation.overrides import KINDS
from ..algorithm.parts.roles import ROLES
from ..algorithm.pipeline.results import EDIT_KINDS, MATERIAL_MODES
from .console import about
from .files import format_of, read_mesh
from .files.axes import AXES, upright_axis
from .finishes import finish_choice

if TYPE_CHECKING:
    from ..algorithm import Shape


@dataclass(frozen=True)
class Hints:
    """What the user said about a model. `up` and `front` are among `AXES`, in its file."""

    up: str | None = None
    front: str | None = None
    kind: str | None = None

    def read(self, path: Path, opened: set[Path] | None = None) -> Mesh:
        return read_mesh(path, self.up, opened)

    def overrides(self, path: Path) -> Overrides:
        """For the mesh that `read` gives, which is upright already."""
        front = self.front and upright_axis(self.front, self.up or format_of(path).up)
        with about(path):
            return Overrides(self.up and "+Z", front, self.kind)

    def analyze(self, path: Path, mesh: Mesh) -> "Shape":
        from ..algorithm import analyze

        overrides = self.overrides(path)
        with about(path):
            return analyze(mesh, overrides)

    def up_of(self, path: Path, models: Sequence[Path]) -> str | None:
        """`up` speaks for the formats of `models`; a file of another keeps its usual axis."""
        same = any(each.suffix.lower() == path.suffix.lower() for each in models)
        return self.up if same else None


def add_hints(parser: ArgumentParser, whose: str = "the model's", exemplar: bool = False) -> None:
    """--up, --front and --class; with `exemplar`, also --exemplar-up and so on."""
    group = parser.add_argument_group("where a guess is wrong", f"AXIS: {', '.join(AXES)}")
    axis: dict[str, Any] = {"type": _axis, "choices": AXES, "metavar": "AXIS"}
    kind: dict[str, Any] = {"type": str.lower, "choices": KINDS, "metavar": "CLASS"}
    for prefix, owner in [("", whose), ("exemplar-", "the exemplar's")][: 1 + exemplar]:
        group.add_argument(f"--{prefix}up", **axis, help=f"{owner} up axis")
        group.add_argument(f"--{prefix}front", **axis, help=f"the axis that {owner} front faces")
        group.add_argument(f"--{prefix}class", **kind, help=f"{owner} class: {', '.join(KINDS)}")


def hints_of(arguments: Namespace) -> Hints:
    return Hints(arguments.up, arguments.front, getattr(arguments, "class"))


def exemplar_hints(arguments: Namespace, exemplar: Path, targets: Sequence[Path]) -> Hints:
    up = arguments.exemplar_up or hints_of(arguments).up_of(exemplar, targets)
    return Hints(up, arguments.exemplar_front, arguments.exemplar_class)


def add_preset(parser: ArgumentParser) -> None:
    parser.add_argument("--preset", help="a preset's name or file (default: learned)")


def add_settings(parser: ArgumentParser) -> None:
    add, usual = parser.add_argument, Settings()
    add("--alternatives", type=int, default=1, metavar="N", help="write the N best (default: 1)")
    add(
        "--strength",
        type=float,
        default=usual.strength,
        metavar="S",
        help="from 0, the safest change, to 1, the boldest (default: %(default)s)",
    )
    add("--max-triangles", type=int, metavar="N", help="the most triangles in a result")
    add(
        "--edits",
        type=lambda text: tuple(each.strip() for each in text.lower().split(",")),
        default=usual.edits,
        metavar="KINDS",
        help=f"the kinds of edit allowed (default: {','.join(EDIT_KINDS)})",
    )
    add(
        "--materials",
        type=str.lower,
        choices=MATERIAL_MODES,
        default=usual.materials,
        help="the exemplar's finishes by role, each part's own, or the target's"
        " (default: %(default)s)",
    )
    add(
        "--finish",
        type=finish_choice,
        action="append",
        default=[],
        metavar="NAME=MATERIAL",
        help=f"replace a finish ({', '.join(FINISHES)}) by #RRGGBB, an image, or MODEL[:MATERIAL]",
    )
    for what in ("finish", "shape"):
        help_ = f"the parts with these roles keep their {what}, such as top,handle"
        add(f"--keep-{what}", type=_roles, default=(), metavar="ROLES", help=help_)
    add("--keep-dimensions", action="store_true", help="hold the footprint and working height")
    add("--keep-buried", action="store_true", help="leave the faces that joints hide")
    add_preset(parser)


def settings_of(arguments: Namespace) -> Settings:
    names = ["alternatives", "strength", "max_triangles", "edits", "materials"]
    names += ["keep_dimensions", "keep_buried"]
    return Settings(preset=arguments.preset, **{name: getattr(arguments, name) for name in names})


def _roles(text: str) -> tuple[str, ...]:
    roles = tuple(each.strip() for each in text.lower().split(","))
    if not set(roles) <= set(ROLES):
        raise ArgumentTypeError(f"the roles are {', '.join(ROLES)}")
    return roles


def _axis(text: str) -> str:
    return text.lower().removeprefix("+")
