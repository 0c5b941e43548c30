"""The list of a reference's tasks, from which each table can be cut again."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from metafeatures.dataset import Task
from metafeatures.errors import InputError, require_format

FORMAT_VERSION = 2
MANIFEST = "manifest.jsonl"


@dataclass(frozen=True)
class ManifestLine:
    """One task of one track. ``table`` is also the task's name in the track's meta-dataset."""

    track: str
    task: Task
    table: str
    target: str
    n_rows: int
    family: str
    split: str
    digest: str
    dropped: list[str]

    @property
    def source(self) -> str:
        """The corpus's table. A task's name may add `@` and its size or kind, and `:TASK`."""
        return re.split("[@:]", self.table)[0]


def read_manifest(folder: Path) -> list[ManifestLine]:
    try:
        header, *lines = map(json.loads, (folder / MANIFEST).read_bytes().splitlines())
        if header["format"] == 1:  # Its tracks each had one type of task.
            lines = [{"task": _first_task_type(line["track"]), **line} for line in lines]
        else:
            require_format(header["format"], FORMAT_VERSION)
        return [ManifestLine(**line) for line in lines]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"Cannot read a reference's manifest in {folder}: {error}.") from error


def _first_task_type(track: str) -> Task:
    return "regression" if track == "regression" else "classification"


def write_manifest(folder: Path, entries: Iterable[ManifestLine]) -> None:
    ordered = sorted(entries, key=lambda entry: (entry.track, entry.table))
    lines = [{"format": FORMAT_VERSION}, *map(asdict, ordered)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).write_bytes("".join(f"{json.dumps(line)}\n" for line in lines).encode())
