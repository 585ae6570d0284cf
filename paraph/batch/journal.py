"""The results that a manifest has got so far, so that a run which was stopped goes on where it was."""

import hashlib
import json
import sqlite3
import time
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from paraph.batch.verifying import Job
from paraph.calibration.thresholds import installed_rules
from paraph.folder_store import FolderStore
from paraph.folders import stamp_of
from paraph.model_files import SHIPPED, path_of_model
from paraph.profiles import profiles
from paraph.results import Box, Decision, Result, Thresholds

SAVE_SECONDS = 0.5
KEPT_SECONDS = 30 * 24 * 3600


class Journal:
    """A result is taken from it only if its file, claim, templates, models and settings are all as they were."""

    def __init__(self, manifest: Path, store: FolderStore) -> None:
        self._store = store
        self._file = user_cache_path("paraph") / "journals" / _digest(manifest.resolve()).hex()
        models = [stamp_of(path_of_model(file.name)) for file in sorted(SHIPPED.iterdir())]
        self._settings = _digest((version("paraph"), models, installed_rules(), profiles()))
        self._unsaved: list[tuple[bytes, str]] = []
        self._saved_at = 0.0
        self._database = self._opened()
        self.recalled = 0
        self._is_resumed = self._database.execute("SELECT 1 FROM results").fetchone() is not None

    def key_of(self, job: Job) -> bytes | None:
        entry = job.entry
        with suppress(OSError):
            if not entry.fault:
                templates = [self._store.stamp_of(name) for name in (*entry.claim.names, *entry.claim.members)]
                what = (entry.path.name, stamp_of(entry.path), entry.region, job.cheque, entry.claim)
                return _digest((self._settings, what, templates))
        return None

    def recall(self, key: bytes | None) -> Result | None:
        query = "SELECT result FROM results WHERE key = ?"
        if not (found := self._is_resumed and self._database.execute(query, [key]).fetchone()):
            return None
        self.recalled += 1
        fields = json.loads(found[0])
        parts = {"box": Box(**fields["box"]), "thresholds": Thresholds(**fields["thresholds"])}
        return Result(**fields | parts | {"decision": Decision(fields["decision"])})

    def note(self, key: bytes | None, result: Result) -> None:
        """Only a comparison is worth keeping. A file that could not be read is tried again."""
        if key and result.score is not None:
            self._unsaved.append((key, json.dumps(asdict(result))))
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._save()

    def close(self, is_done: bool) -> None:
        self._save()
        self._database.close()
        with suppress(OSError):
            for file in self._file.parent.iterdir():
                if (is_done and file == self._file) or time.time() - file.stat().st_mtime > KEPT_SECONDS:
                    file.unlink()

    def _save(self) -> None:
        # On a full disk the run goes on, and only resuming is lost.
        with suppress(sqlite3.Error), self._database:
            self._database.executemany("REPLACE INTO results VALUES (?, ?)", self._unsaved)
        self._unsaved, self._saved_at = [], time.monotonic()

    def _opened(self) -> sqlite3.Connection:
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            return _with_table(sqlite3.connect(self._file))
        except OSError, sqlite3.Error:
            return _with_table(sqlite3.connect(""))  # a temporary one, where the cache folder cannot be written


def _with_table(database: sqlite3.Connection) -> sqlite3.Connection:
    database.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, result TEXT)")
    return database


def _digest(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).digest()[:16]
