"""What the search needs of an edit, whatever its kind."""

from typing import Protocol

from ..assembly.assembly import Assembly
from ..parts.shape import Shape


class Edit(Protocol):
    """A small, hashable value that takes an assembly to the next."""

    @property
    def kind(self) -> str:
        """One of "substitute", "deform", "add" and "remove"."""

    @property
    def outgoing(self) -> tuple[int, ...]:
        """The target's elements that it replaces, reshapes or removes."""

    @property
    def exemplar(self) -> Shape:
        """The one whose style it brings."""

    @property
    def incoming(self) -> int | None:
        """The exemplar's element that it borrows, or borrows from."""

    @property
    def variant(self) -> str:
        """What tells it from other edits of its kind between the same elements."""

    @property
    def promise(self) -> float:
        """How much it is expected to take off the style distance, before it is tried."""

    def is_open(self, assembly: Assembly) -> bool:
        """Whether what it acts on is still as the target had it."""

    def apply(self, assembly: Assembly) -> Assembly:
        """The assembly with this edit made. Raises `Refusal`."""
