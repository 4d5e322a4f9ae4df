"""Marks and steps as the JSON text that is saved."""

import json
from dataclasses import asdict
from typing import Any

from ...assembly.adjusting.adjustment import Adjustment
from ...geometry.errors import InputError
from .marks import FINISH_STEP, Marks, Part, Step

FORMAT_VERSIONS = {"marks": 2, "steps": 3}


def marks_text(marks: Marks) -> str:
    return json.dumps({"format_version": FORMAT_VERSIONS["marks"], **asdict(marks)})


def steps_text(steps: tuple[Step, ...]) -> str:
    version = FORMAT_VERSIONS["steps"]
    return json.dumps({"format_version": version, "steps": list(map(asdict, steps))})


def parse_marks(text: str) -> Marks:
    """Raises `InputError`."""
    return _parse(text, "marks", _marks)


def parse_steps(text: str) -> tuple[Step, ...]:
    """Raises `InputError`."""
    return _parse(text, "steps", _steps)


def _parse(text: str, what: str, read: Any) -> Any:
    try:
        saved = json.loads(text)
        if saved["format_version"] <= FORMAT_VERSIONS[what]:
            return read(saved)
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"its saved {what} are damaged") from error
    raise InputError(f"its {what} were saved by a newer version of Shape Style")


def _marks(saved: dict[str, Any]) -> Marks:
    corrections = tuple(map(_parts, saved["corrections"]))
    roles = tuple((_part(part), role) for part, role in saved.get("roles", ()))  # Not in format 1.
    apart = (_parts(saved.get(name, [])) for name in ("finish_locks", "shape_locks"))
    return Marks(corrections, _parts(saved["locks"]), _parts(saved["bans"]), roles, *apart)


def _steps(saved: dict[str, Any]) -> tuple[Step, ...]:
    steps = tuple(map(_step, saved["steps"]))
    # In format 1 the finish came with any step.
    return (FINISH_STEP, *steps) if steps and saved["format_version"] == 1 else steps


def _step(saved: dict[str, Any]) -> Step:
    incoming = saved["incoming"] and _part(saved["incoming"])
    read = {**saved, "outgoing": _parts(saved["outgoing"]), "incoming": incoming}
    read["adjustment"] = Adjustment(**saved.get("adjustment", {}))  # Not in formats 1 and 2.
    read.update((name, tuple(saved[name])) for name in ("aspects", "jobs") if name in saved)
    return Step(**read)


def _parts(saved: list[dict[str, Any]]) -> tuple[Part, ...]:
    return tuple(map(_part, saved))


def _part(saved: dict[str, Any]) -> Part:
    cuts = tuple(map(tuple, saved["cuts"]))
    return Part(**{**saved, "landmarks": tuple(saved["landmarks"]), "cuts": cuts})
