"""What a folder run has done so far, so that the next one redoes only what changed."""

import json
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path

from ...algorithm import Motif
from ...algorithm.measures.parameters import Preset, preset_text
from ...algorithm.worker.messages import digest
from ..files import format_of
from ..files.digests import digest_of, file_digest
from ..report import Outcome, Written
from .orders import Delivery, Order

FOLDER = ".shape-style"
SOURCES = ("algorithm/**/*.py", "cli/**/*.py", "headless/*.py", "scene/*.py", "presets/*.json")


class Journal:
    """A record and a picture per target, in a hidden folder among the results."""

    def __init__(self, output: Path, preset: Preset) -> None:
        self._folder, self._preset = output / FOLDER, preset

    def entry(self, order: Order, delivery: Delivery) -> dict[Path, bytes]:
        """The files that record a delivery; they are to be saved after the delivery's own."""
        assert delivery.picture is not None
        picture = {self.picture(order): delivery.picture.tobytes()}
        written = {Path(name): data.tobytes() for name, data in delivery.files.items()} | picture
        outputs = {str(path.absolute()): digest_of(data) for path, data in written.items()}
        record = {
            "key": self._key(order),
            "files": {**delivery.inputs, **outputs},
            "outcome": asdict(delivery.outcome),
            "motifs": [asdict(each) for each in delivery.motifs],
        }
        return {**picture, self._record(order): json.dumps(record, indent=1).encode()}

    def recall(self, order: Order) -> Delivery | None:
        """An earlier delivery, without its files, if the order, its inputs and outputs stand."""
        try:
            record = json.loads(self._record(order).read_bytes())
            if record["key"] != self._key(order):
                return None
            if any(file_digest(Path(name)) != was for name, was in record["files"].items()):
                return None
            motifs = tuple(Motif(**each) for each in record["motifs"])
            return Delivery(_outcome(record["outcome"], order), motifs=motifs)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None  # A record that is missing or damaged only costs its work again.

    def picture(self, order: Order) -> Path:
        return self._record(order).with_suffix(".png")

    def _record(self, order: Order) -> Path:
        return self._folder / f"{digest(_absolute(order.outputs[0]))[:24]}.json"

    def _key(self, order: Order) -> str:
        """The same however the paths were spelled."""
        plain = replace(
            order,
            exemplar=replace(order.exemplar, path=_absolute(order.exemplar.path)),
            target=replace(order.target, path=_absolute(order.target.path)),
            outputs=tuple(map(_absolute, order.outputs)),
            settings=replace(order.settings, preset=None),
        )
        return digest((self._program, format_of(Path(order.exemplar.path)).module, plain))

    @cached_property
    def _program(self) -> str:
        """Another version or preset would give other results."""
        root = Path(__file__).parents[2]
        sources = sorted(path for pattern in SOURCES for path in root.glob(pattern))
        return digest((preset_text(self._preset), *map(file_digest, sources)))


def _absolute(path: str) -> str:
    return str(Path(path).resolve())


def _outcome(stored: dict, order: Order) -> Outcome:
    alternatives = tuple(
        Written(output, each["gain"], tuple(each["changes"]), each["triangles"])
        for each, output in zip(stored["alternatives"], order.outputs, strict=False)
    )
    status, reason = stored["status"], stored["reason"]
    return Outcome(order.target.path, status, order.outputs[0], reason, alternatives, resumed=True)
