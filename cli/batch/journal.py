"""What a folder run has done so far, so that the next one redoes only what changed."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from ...algorithm import Motif
from ...algorithm.measures.parameters import Preset, preset_text
from ...algorithm.pipeline.room import Motifs
from ...algorithm.worker.messages import digest
from ..files import format_of
from ..files.digests import digest_of, file_digest
from ..report import Outcome, Written, kept
from .ledger import FOLDER, EditedError, Ledger, read_record, results_in
from .tasks import Delivery, Model, Task

SOURCES = (
    *(f"{package}/**/*.py" for package in ("algorithm", "cli", "headless", "scene")),
    "presets/**/*.*",
)


class Journal:
    """A record and a picture per target, in a hidden folder among the results."""

    def __init__(self, output: Path, preset: Preset, ledger: Ledger) -> None:
        self._output, self._preset, self._ledger = output, preset, ledger

    def entry(
        self, task: Task, delivery: Delivery, saved: Mapping[Path, bytes]
    ) -> dict[Path, bytes]:
        """The files that record a delivery. They follow those of its own that are `saved`."""
        assert delivery.picture is not None
        picture = {self.picture(task): delivery.picture.tobytes()}
        made = self._digests(delivery.contents() | picture)
        record = {
            "key": self._key(task),
            "inputs": dict(delivery.inputs),
            "outputs": made,
            # Also those of earlier runs, which may have written more alternatives.
            "results": results_in(read_record(self._record(task))) | self._digests(saved),
            "outcome": asdict(delivery.outcome),
            "given": [asdict(each) for each in task.settings.motifs],
            "motifs": [asdict(each) for each in delivery.motifs],
        }
        return {**picture, self._record(task): json.dumps(record, indent=1).encode()}

    def recall(self, task: Task) -> Delivery | None:
        """An earlier delivery, without its files, if the task, its inputs and outputs stand."""
        record = read_record(self._record(task))
        try:
            if record["key"] != self._key(task) or not _follows(record, task.settings.motifs):
                return None
            if _differing(record["inputs"], Path()):
                return None
            outcome = _outcome(record["outcome"], task)
            if changed := _differing(record["outputs"], self._output):
                if not all(map(self._ledger.is_edited, changed)):
                    return None
                outcome = kept(outcome, str(EditedError(changed[0])))
            return Delivery(outcome, motifs=_motifs(record["motifs"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            return None  # A record that is missing or damaged only costs its work again.

    def picture(self, task: Task) -> Path:
        return self._record(task).with_suffix(".png")

    def _record(self, task: Task) -> Path:
        return self._output / FOLDER / f"{digest(_absolute(task.outputs[0]))[:24]}.json"

    def _digests(self, files: Mapping[Path, bytes]) -> dict[str, str]:
        names = (Path(os.path.relpath(path, self._output)).as_posix() for path in files)
        return dict(zip(names, map(digest_of, files.values()), strict=True))

    def _key(self, task: Task) -> str:
        """The same however the paths were spelled."""
        plain = replace(
            task,
            exemplar=_located(task.exemplar),
            target=_located(task.target),
            mixed=tuple((_located(model), role) for model, role in task.mixed),
            outputs=tuple(map(_absolute, task.outputs)),
            settings=replace(task.settings, preset=None, motifs=()),
        )
        return digest((self._program, format_of(Path(task.exemplar.path)).module, plain))

    @cached_property
    def _program(self) -> str:
        """Another version or preset would give other results."""
        root = Path(__file__).parents[2]
        sources = sorted(path for pattern in SOURCES for path in root.glob(pattern))
        return digest((preset_text(self._preset), *map(file_digest, sources)))


def _absolute(path: str) -> str:
    return str(Path(path).resolve())


def _located(model: Model) -> Model:
    return replace(model, path=_absolute(model.path))


def _differing(digests: Mapping[str, str | None], folder: Path) -> list[Path]:
    return [folder / name for name, was in digests.items() if file_digest(folder / name) != was]


def _motifs(stored: list[dict]) -> Motifs:
    return tuple(Motif(**each) for each in stored)


def _follows(record: dict, asked: Motifs) -> bool:
    """A room's piece that was restyled twice was given its leader's motifs, and then more."""
    given = _motifs(record["given"])
    return given[: len(asked)] == asked if asked else not given


def _outcome(stored: dict, task: Task) -> Outcome:
    alternatives = tuple(
        Written(output, each["gain"], tuple(each["changes"]), each["triangles"])
        for each, output in zip(stored["alternatives"], task.outputs, strict=False)
    )
    status, reason = stored["status"], stored["reason"]
    return Outcome(task.target.path, status, task.outputs[0], reason, alternatives, resumed=True)
