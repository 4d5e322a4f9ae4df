"""The old home of `Alone`. Delete this once the tests' `conftest` imports it from `members`."""

from .members import Alone

__all__ = ["Alone"]
