"""A project's table: how it is read, and where it is kept."""

import hashlib
import json
import os
import shutil
import tempfile
from dataclasses import asdict, dataclass
from http.client import HTTPException
from pathlib import Path
from typing import Any, Self
from urllib.request import urlopen

from metafeatures.cells.spelling import MARKERS
from metafeatures.dataset import Task
from metafeatures.errors import InputError, require_format
from metafeatures.files import ReadOptions

from ..reference.reference import cache_folder

FORMAT = 2
"""Format 1 has no `location` and no `sha256`."""
LOCATION_VARIABLE = "METAFEATURES_TABLE"
TIMEOUT = 60


@dataclass(frozen=True)
class Description:
    """Which file is the table, how to read it, and what to predict.

    The table is `file` in the package's data folder, unless it has a `location`: a path or a URL.
    """

    file: str
    target: str
    task: Task
    options: dict[str, Any]
    location: str | None = None
    sha256: str | None = None
    format: int = FORMAT

    @classmethod
    def read(cls, path: Path) -> Self:
        """The inverse of `to_json`."""
        try:
            description = cls(**json.loads(path.read_bytes()))
            if description.format != 1:
                require_format(description.format, FORMAT)
            if bool(description.location) != bool(description.sha256):
                raise ValueError("a location and a sha256 go together")
            description.read_options()
        except (OSError, ValueError, TypeError, AttributeError) as error:
            raise InputError(f"Cannot use {path}: {error}") from error
        return description

    def to_json(self) -> str:
        """The text of the description's file."""
        fields = {"format": self.format} | asdict(self)
        given = {name: value for name, value in fields.items() if value is not None}
        return json.dumps(given, indent=2) + "\n"

    def read_options(self) -> ReadOptions:
        """How the table is read."""
        options: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in self.options.items()
        }
        if self.format == 1 and "missing" in options:  # There, they replaced the usual markers.
            options["not_missing"] = tuple(MARKERS.difference(options["missing"]))
        return ReadOptions(**options)

    def locate(self, folder: Path) -> Path:
        """The table's file on this machine. `folder` is the package's data folder."""
        if not self.location:
            return folder / self.file
        location = os.environ.get(LOCATION_VARIABLE) or self.location
        path = _cached(str(self.sha256), self.file) if is_url(location) else Path(location)
        try:
            if is_url(location) and not path.exists():
                path = download(location, self.file)
            if sha256_of(path) != self.sha256:
                raise InputError(f"{location} is not the table that the project was started on.")
        except InputError as error:
            raise InputError(
                f"{error} Set {LOCATION_VARIABLE} to the path or URL of a copy whose SHA-256 is "
                f"{self.sha256}."
            ) from error
        return path


def is_url(location: str) -> bool:
    """Whether a table has to be downloaded."""
    return location.startswith(("https://", "http://"))


def download(url: str, name: str) -> Path:
    """Put a table in the cache, under its digest and this name, for its owner alone to read."""
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
            draft = Path(folder, name)
            with urlopen(url, timeout=TIMEOUT) as response, draft.open("wb") as file:
                shutil.copyfileobj(response, file)
            path = _cached(sha256_of(draft), name)
            path.parent.mkdir(mode=0o700, exist_ok=True)
            return draft.replace(path)
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"Cannot download the table: {error}.") from error


def sha256_of(path: Path) -> str:
    """The digest of a file."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _cached(sha256: str, name: str) -> Path:
    return cache_folder() / "project-tables" / f"{sha256}-{name}"
