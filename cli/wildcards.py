"""Expands the wildcards that a shell has left, as those of Windows leave all."""

import glob
import os
from argparse import ArgumentParser
from collections.abc import Sequence


def is_pattern(word: str) -> bool:
    """Brackets make none: names such as `chair [v2].glb` are common."""
    return ("*" in word or "?" in word) and not os.path.lexists(word)


def expanded(words: Sequence[str], command: ArgumentParser) -> list[str]:
    """A command's words. An option's value stays as it is, and so does a pattern with no match."""
    result: list[str] = []
    is_value = False
    for word in words:
        is_option = word.startswith("-")
        result += [word] if is_value or is_option else _matches(word) or [word]
        is_value = is_option and _awaits_value(word, command)
    return result


def _awaits_value(option: str, command: ArgumentParser) -> bool:
    if not option.startswith("--"):
        return len(option) == len("-o")
    name = option.removeprefix("--").replace("-", "_")
    return bool(name) and "=" not in name and command.get_default(name) is not False


def _matches(word: str) -> list[str]:
    if not is_pattern(word):
        return []
    found = glob.glob(word.replace("[", "[[]"), recursive=True)  # noqa: PTH207 (it may be absolute)
    return [f".{os.sep}{each}" if each.startswith("-") else each for each in sorted(found)]
