"""What the search needs of an edit, whatever its kind."""

from typing import Protocol

from ..assembly.assembly import Assembly


class Refusal(Exception):
    """An edit cannot be made. The message follows "it would"."""


class Edit(Protocol):
    """A small, hashable value that takes an assembly to the next."""

    @property
    def promise(self) -> float:
        """How much it is expected to take off the style distance, before it is tried."""

    def is_open(self, assembly: Assembly) -> bool:
        """Whether what it acts on is still as the target had it."""

    def apply(self, assembly: Assembly) -> Assembly:
        """The assembly with this edit made. Raises `Refusal`."""
