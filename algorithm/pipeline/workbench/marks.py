"""What an artist says about a model, in a form that outlasts any one analysis of it."""

import base64
import hashlib
import zlib
from dataclasses import dataclass, field

import numpy as np

from ...assembly.adjusting.adjustment import AS_FITTED, Adjustment
from ...geometry.arrays import Bools
from ...geometry.errors import InputError
from ...geometry.mesh import Mesh
from ...parts.roles import ASSEMBLIES, ROLES
from ..portable import portable

THICKNESS_RANGE = (0.25, 4.0)

portable(Adjustment)


@portable
@dataclass(frozen=True)
class Part:
    """Some of a mesh: its `whole` faces, and what is behind all `cuts` of its `clipped` ones.

    `mesh` is the mesh's `fingerprint`, and the faces are `packed`. A cut is a plane, given as how
    far behind it each of the vertices `landmarks` lies. So a part stays the same part when its
    model is moved, turned, scaled or mirrored.
    """

    mesh: str
    whole: str
    clipped: str = ""
    landmarks: tuple[int, ...] = ()
    cuts: tuple[tuple[float, ...], ...] = ()

    @classmethod
    def of_faces(cls, mesh: Mesh, faces: Bools) -> "Part":
        """The part of `mesh` that is these faces (F,)."""
        if np.shape(faces) != (mesh.face_count,):
            raise InputError("a part needs one truth value for each face of its model")
        return cls(fingerprint(mesh), packed(faces))


@portable
@dataclass(frozen=True)
class Marks:
    """Each of `corrections` lists the parts that together are one element; later ones prevail.

    A target's `locks` never change, and an exemplar's `bans` are never borrowed.
    `roles` give parts another role, or put them in an assembly such as "back", or in none ("");
    later ones prevail.
    A target's `finish_locks` keep only their finish, and its `shape_locks` only their shape.
    """

    corrections: tuple[tuple[Part, ...], ...] = ()
    locks: tuple[Part, ...] = ()
    bans: tuple[Part, ...] = ()
    roles: tuple[tuple[Part, str], ...] = ()
    finish_locks: tuple[Part, ...] = ()
    shape_locks: tuple[Part, ...] = ()

    def __post_init__(self) -> None:
        for _, role in self.roles:
            if role not in (*ROLES, *ASSEMBLIES):
                raise InputError(f"{role}: no such role; give one of {', '.join(ROLES)}")

    @property
    def protected(self) -> tuple[Part, ...]:
        """The parts that are locked in any way, or banned."""
        return *self.locks, *self.finish_locks, *self.shape_locks, *self.bans

    def __bool__(self) -> bool:
        return any(vars(self).values())


@portable
@dataclass(frozen=True)
class Step:
    """One edit: the target's `outgoing` parts, and the exemplar's `incoming` one.

    `kind` is one of `EDIT_KINDS`, and `variant` tells it from others between the same parts.
    `thickness` scales the cross-sections of what it brings. `words`, and the guard's `warning`,
    are only for showing. The "finish" step has no parts, and is on top of all the others.
    Among several exemplars, `exemplar` is the place of the one that it takes from.
    A step that is not `on` is kept but not made. Its `adjustment` is laid over the whole result.
    `aspects` are those that it decides, with the one that it is listed under first.
    `jobs` are those of the outgoing and the incoming parts, if they are known.
    """

    outgoing: tuple[Part, ...]
    incoming: Part | None
    kind: str = "substitute"
    variant: str = ""
    thickness: float = 1.0
    words: str = field(default="", compare=False)
    warning: str = field(default="", compare=False)
    exemplar: int = 0
    on: bool = True
    adjustment: Adjustment = AS_FITTED
    jobs: tuple[str, str] = ("", "")
    aspects: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        low, high = THICKNESS_RANGE
        if not low <= self.thickness <= high:
            raise InputError(f"thickness must be from {low} to {high:g}")

    @property
    def aspect(self) -> str:
        return "finish" if self.kind == "finish" else next(iter(self.aspects), "")

    @property
    def shapes(self) -> bool:
        """Whether it changes the target's shape."""
        return self.on and self.kind != "finish"

    @property
    def edit(self) -> tuple[object, ...]:
        """Equal for steps that differ only in how they are adjusted, or in being on."""
        return (
            self.kind,
            self.variant,
            frozenset(self.outgoing),
            self.incoming,
            self.exemplar,
            self.jobs,
        )


FINISH_STEP = Step((), None, "finish", words="Refinish")


def fingerprint(mesh: Mesh) -> str:
    """A hash of which vertices each face has. While it holds, face numbers mean what they did."""
    squares = np.add.reduceat(mesh.corners.astype("<i8") ** 2, mesh.face_starts).astype("<i8")
    return hashlib.sha256(squares.tobytes()).hexdigest()[:16]


def packed(faces: Bools) -> str:
    """One bit for each face (F,), deflated and in Base64; empty if none is set."""
    bits = np.packbits(faces).tobytes()
    return base64.b64encode(zlib.compress(bits)).decode() if np.any(faces) else ""


def unpacked(text: str, count: int) -> Bools:
    """(count,) the faces that were `packed`."""
    try:
        bits = zlib.decompressobj().decompress(base64.b64decode(text), count // 8 + 1)
    except (ValueError, zlib.error) as error:
        raise InputError("a saved part of it is damaged") from error
    return np.unpackbits(np.frombuffer(bits or b"\0" * count, np.uint8), count=count) > 0
