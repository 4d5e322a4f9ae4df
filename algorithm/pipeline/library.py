"""The summaries of a library's models, kept in a folder by content."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

import numpy as np

from ..analysis.frame import Frame
from ..analysis.graph import Graph
from ..search.summary import Summary, summarize
from .api import analyze
from .picks import Entry


def files_digest(paths: Iterable[Path]) -> str:
    hashed = hashlib.sha256()
    for path in paths:
        hashed.update(hashlib.sha256(path.read_bytes()).digest())
    return hashed.hexdigest()


_ROOT = Path(__file__).parents[2]
CODE = files_digest([*sorted(_ROOT.glob("algorithm/*/*.py")), _ROOT / "presets" / "classes.json"])
"""An entry that other code wrote is stale."""


@dataclass(frozen=True)
class Cache:
    """Any number of processes may share a `folder`. With None, nothing is kept."""

    folder: Path | None

    def has(self, key: str) -> bool:
        """Whether an entry with this key would be summarized without being loaded."""
        return self._read(key) is not None

    def summary(self, entry: Entry) -> Summary:
        """From the folder, or else made and put there. Raises `InputError`."""
        found = self._read(entry.key)
        if found is None:
            found = summarize(analyze(entry.load().bare()))
            self._write(entry.key, found)
        return found

    def _read(self, key: str) -> Summary | None:
        if self.folder is None:
            return None
        try:
            with np.load(self.folder / _file_name(key), allow_pickle=False) as archive:
                text, matrix, features, links = archive.values()
            code, *classes = json.loads(text.item())
        except Exception:  # Damage can fail the reader in any way; the zip's checksums find it.
            return None
        return Summary(Frame(matrix, *classes), Graph(features, links)) if code == CODE else None

    def _write(self, key: str, summary: Summary) -> None:
        if self.folder is None:
            return
        frame, graph = summary.frame, summary.graph
        text = json.dumps([CODE, frame.category, frame.mount, frame.kind])
        draft = self.folder / f".{token_hex(8)}.npz"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            np.savez(draft, np.array(text), frame.matrix, graph.features, graph.links)
            draft.replace(self.folder / _file_name(key))


def _file_name(key: str) -> str:
    return hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest() + ".npz"
