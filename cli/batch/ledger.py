"""Which files are results, and whether somebody has edited them since."""

import json
import logging
import os
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from platformdirs import user_state_path

from ...algorithm import InputError
from ...algorithm.worker.mailbox import is_disk_full
from ..console import NAME
from ..files import Saver
from ..files.digests import digest_of, file_digest

FOLDER = ".shape-style"
"""In a folder run's output, for its records."""


class EditedError(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} has been edited; to have it made anew, rename or delete it")


class Ledger:
    """Knows what each result held when it was written.

    There is a note of it in the user's own folder, so that nothing is left beside a single result.
    A folder run's records have it too, and they go along when the output is moved or shared.
    """

    def __init__(self) -> None:
        self._notes = user_state_path(NAME, appauthor=False) / "results"
        self._folders: dict[Path, Mapping[str, set[str]]] = {}
        self._can_note = True

    def is_result(self, path: Path) -> bool:
        """Whether it was made from another model, be it edited since."""
        return bool(self._recorded(path) or self._note(path).get("derived"))

    def is_edited(self, path: Path) -> bool:
        written, now = self._written(path), file_digest(path)
        # An empty file is what a power cut leaves, and holds nobody's work.
        return bool(written) and now not in (*written, None, digest_of(b""))

    def unedited(self, files: Mapping[Path, bytes], models: Collection[Path]) -> dict[Path, bytes]:
        """Those of a result's files that are to be saved. Raises `EditedError` if none may be.

        An edited material file or texture is left alone, and is in the way only if it should
        change. The `models` are the files that refer to those.
        """
        new = {path: digest_of(data) for path, data in files.items()}
        edited = [path for path in new if self.is_edited(path) and file_digest(path) != new[path]]
        for path in edited:
            if path in models or new[path] not in self._written(path):
                raise EditedError(path)
        return {path: data for path, data in files.items() if path not in edited}

    def note(self, saved: Mapping[Path, bytes], derived: bool = True) -> None:
        """What is not `derived` is guarded like a result, but may be a target."""
        if not self._can_note:
            return
        notes = {
            self._note_path(path): json.dumps({"digest": digest_of(data), "derived": derived})
            for path, data in saved.items()
        }
        try:
            Saver().save({path: text.encode() for path, text in notes.items()})
        except InputError as error:
            if is_disk_full(error):
                raise
            self._can_note = False
            logging.getLogger(__name__).warning("edits to results may go unnoticed: %s", error)

    def save(
        self,
        saver: Saver,
        files: Mapping[Path, bytes],
        models: Collection[Path],
        derived: bool = True,
    ) -> None:
        """Raises `EditedError`, and then saves nothing."""
        files = self.unedited(files, models)
        saver.save(files)
        self.note(files, derived)

    def _written(self, path: Path) -> set[str]:
        return self._recorded(path) | set(filter(None, [self._note(path).get("digest")]))

    def _note(self, path: Path) -> dict:
        return read_record(self._note_path(path))

    def _note_path(self, path: Path) -> Path:
        return self._notes / digest_of(os.fsencode(os.path.normcase(_located(path))))[:32]

    def _recorded(self, path: Path) -> set[str]:
        path, digests = _located(path), set()
        for folder in path.parents:
            if folder not in self._folders:
                self._folders[folder] = _recorded_in(folder)
            digests |= self._folders[folder].get(os.path.normcase(path.relative_to(folder)), set())
        return digests


def read_record(path: Path) -> dict:
    """One that is missing or damaged says nothing."""
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return record if isinstance(record, dict) else {}


def results_in(record: dict) -> dict[str, str]:
    """The digests of the files that were written for a target, by their paths in the output."""
    match record:
        case {"results": dict(results)}:
            return {name: str(digest) for name, digest in results.items()}
        case {"files": dict(files)}:
            # Version 0.1.0 listed them among the inputs, by whole paths. One is in `FOLDER`.
            paths = {Path(name): str(digest) for name, digest in files.items() if digest}
            return {
                path.relative_to(output).as_posix(): digest
                for output in {each.parent.parent for each in paths if each.parent.name == FOLDER}
                for path, digest in paths.items()
                if path.is_relative_to(output)
            }
    return {}


def _recorded_in(output: Path) -> Mapping[str, set[str]]:
    digests = defaultdict(set)
    if os.access(output / FOLDER, os.R_OK):
        for path in (output / FOLDER).glob("*.json"):
            for name, digest in results_in(read_record(path)).items():
                digests[os.path.normcase(name)].add(digest)
    return digests


def _located(path: Path) -> Path:
    """However its folder was spelled. A link is not followed: saving would replace the link."""
    return Path(os.path.realpath(path.parent), path.name)
