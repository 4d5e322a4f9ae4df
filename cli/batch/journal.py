"""What a folder run has done so far, so that the next one redoes only what changed."""

import json
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from ...algorithm import Motif
from ...algorithm.measures.parameters import Preset, preset_text
from ...algorithm.pipeline.room import Motifs
from ...algorithm.worker.messages import digest
from ..files import format_of
from ..files.digests import digest_of, file_digest
from ..report import Outcome, Written
from .tasks import Delivery, Task

FOLDER = ".shape-style"
SOURCES = ("algorithm/**/*.py", "cli/**/*.py", "headless/*.py", "scene/*.py", "presets/*.json")


class Journal:
    """A record and a picture per target, in a hidden folder among the results."""

    def __init__(self, output: Path, preset: Preset) -> None:
        self._folder, self._preset = output / FOLDER, preset

    def entry(self, task: Task, delivery: Delivery) -> dict[Path, bytes]:
        """The files that record a delivery; they are to be saved after the delivery's own."""
        assert delivery.picture is not None
        picture = {self.picture(task): delivery.picture.tobytes()}
        written = {Path(name): data.tobytes() for name, data in delivery.files.items()} | picture
        outputs = {str(path.absolute()): digest_of(data) for path, data in written.items()}
        record = {
            "key": self._key(task),
            "files": {**delivery.inputs, **outputs},
            "outcome": asdict(delivery.outcome),
            "given": [asdict(each) for each in task.settings.motifs],
            "motifs": [asdict(each) for each in delivery.motifs],
        }
        return {**picture, self._record(task): json.dumps(record, indent=1).encode()}

    def recall(self, task: Task) -> Delivery | None:
        """An earlier delivery, without its files, if the task, its inputs and outputs stand."""
        try:
            record = json.loads(self._record(task).read_bytes())
            if record["key"] != self._key(task) or not _follows(record, task.settings.motifs):
                return None
            if any(file_digest(Path(name)) != was for name, was in record["files"].items()):
                return None
            return Delivery(_outcome(record["outcome"], task), motifs=_motifs(record["motifs"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None  # A record that is missing or damaged only costs its work again.

    def picture(self, task: Task) -> Path:
        return self._record(task).with_suffix(".png")

    def _record(self, task: Task) -> Path:
        return self._folder / f"{digest(_absolute(task.outputs[0]))[:24]}.json"

    def _key(self, task: Task) -> str:
        """The same however the paths were spelled."""
        plain = replace(
            task,
            exemplar=replace(task.exemplar, path=_absolute(task.exemplar.path)),
            target=replace(task.target, path=_absolute(task.target.path)),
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
