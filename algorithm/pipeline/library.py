"""The summaries of a library's models, kept in a folder by content."""

import hashlib
import json
import logging
from collections.abc import Iterable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from secrets import token_hex

import numpy as np

from ..parts.frame import Frame
from ..parts.graph import EDGE_TYPES, Graph
from ..parts.labeller import WEIGHTS
from ..search.summary import PART, Summary, summarize
from .api import analyze
from .picks import Entry


def files_digest(paths: Iterable[Path]) -> str:
    hashed = hashlib.sha256()
    for path in paths:
        hashed.update(hashlib.sha256(path.read_bytes()).digest())
    return hashed.hexdigest()


CODE = files_digest([*sorted(Path(__file__).parents[1].rglob("*.py")), WEIGHTS])
"""An entry is stale unless this very algorithm wrote it."""


class Cache:
    """Any number of processes may share a `folder`. With None, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._warned = False

    def has(self, key: str) -> bool:
        """Whether an entry with this key would be summarized without being loaded."""
        return self._read(key) is not None

    def summary(self, entry: Entry) -> Summary:
        """From the folder, or else made and put there. Raises `InputError`."""
        found = self._read(entry.key)
        if found is None:
            found = summarize(analyze(entry.load()))
            self._write(entry.key, found)
        return found

    def _read(self, key: str) -> Summary | None:
        if self._folder is None:
            return None
        try:
            with (self._folder / _file_name(key)).open("rb") as file:
                (content,) = np.load(file, allow_pickle=False).values()
            text, _, packed = content.tobytes().partition(b"\n")
            code, count, width, matrix, kind, traits = json.loads(text)
            (nodes,) = np.frombuffer(packed, _record(count, width), 1)
        except Exception:  # Damage can fail the reader in any way; the zip's checksums find it.
            return None
        if code != CODE:
            return None
        graph = Graph(nodes["features"].copy(), nodes["links"].copy())
        return Summary(Frame(np.array(matrix), kind), graph, nodes["parts"].copy(), traits)

    def _write(self, key: str, summary: Summary) -> None:
        if self._folder is None:
            return
        frame, graph = summary.frame, summary.graph
        sizes = graph.features.shape
        text = json.dumps([CODE, *sizes, frame.matrix.tolist(), frame.kind, summary.traits])
        packed = np.array([(graph.features, graph.links, summary.parts)], _record(*sizes)).tobytes()
        draft = self._folder / f".{token_hex(8)}.npz"
        path, content = self._folder / _file_name(key), BytesIO()
        # On a full disk, NumPy would leave its zip open, to fail again with a traceback.
        np.savez(content, np.frombuffer(text.encode() + b"\n" + packed, np.uint8))
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(content.getvalue())
            draft.replace(path)  # No reader ever sees half an entry.
        except OSError as error:
            if not self.has(key):  # Windows will not replace an entry that another run is reading.
                self._warn(f"{self._folder}: analyses cannot be cached there ({error.strerror})")
        finally:
            with suppress(OSError):
                draft.unlink()

    def _warn(self, message: str) -> None:
        if not self._warned:
            logging.getLogger(__name__).warning("%s", message)
        self._warned = True


def _record(count: int, width: int) -> np.dtype:
    """A summary's arrays as one, since each array of a file takes longer to open than to read."""
    links = len(EDGE_TYPES), count, count
    return np.dtype(
        [("features", "f4", (count, width)), ("links", "?", links), ("parts", PART, (count,))]
    )


def _file_name(key: str) -> str:
    return hashlib.sha256(key.encode(errors="backslashreplace")).hexdigest() + ".npz"
