"""Results kept on disk as they finish, so that a stopped run resumes."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from metafeatures.errors import InputError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"mfrs")
_LOCK_SECONDS = 60.0


def result_key(*parts: object) -> str:
    """A key made of everything that a result depends on. The parts must be JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class ResultStore:
    """JSON values by key in a SQLite file, which several processes may use at once.

    Each ``put`` is one transaction, so a killed run leaves whole results only. NaN and infinity
    survive. Without a path, the store lives in memory.

    >>> with ResultStore() as store:
    ...     store.put({"iris": [0.9, 0.8]})
    ...     store.get(["iris", "wine"])
    {'iris': [0.9, 0.8]}
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._path = path
        with self._explaining_errors():
            if path is not None:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path or ":memory:", timeout=_LOCK_SECONDS)
            try:
                self._prepare()
            except sqlite3.Error:
                self.close()
                raise

    def get(self, keys: Iterable[str]) -> dict[str, Any]:
        """The stored results among ``keys``."""
        query = "SELECT key, value FROM results WHERE key IN (SELECT value FROM json_each(?))"
        with self._explaining_errors():
            rows = self._database.execute(query, [json.dumps(list(keys))])
            return {key: json.loads(value) for key, value in rows}

    def put(self, results: Mapping[str, object]) -> None:
        """Store all of ``results`` or none, replacing any under the same keys."""
        rows = [(key, json.dumps(value)) for key, value in results.items()]
        with self._explaining_errors(), self._database:
            self._database.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error, json.JSONDecodeError) as error:
            cause, code = str(error), getattr(error, "sqlite_errorname", "")
            if "CORRUPT" in code or isinstance(error, json.JSONDecodeError):
                cause = "it is damaged. Delete it, and its results will be computed again"
            raise InputError(f"Cannot use {self._path} as a result store: {cause}.") from error

    def _prepare(self) -> None:
        with self._database:
            execute = self._database.execute
            execute("BEGIN IMMEDIATE")
            if not execute("SELECT 1 FROM sqlite_master").fetchall():
                execute("CREATE TABLE results (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
                execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            if execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise sqlite3.DatabaseError("it is another program's database")
            (version,) = execute("PRAGMA user_version").fetchone()
            if version != FORMAT_VERSION:
                raise sqlite3.DatabaseError(f"its format is {version}, not {FORMAT_VERSION}")
