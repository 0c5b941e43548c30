"""Name the datasets of a collection, and load each one where it is needed."""

import hashlib
import os
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from metafeatures.cells.spelling import MARKERS
from metafeatures.dataset import Dataset, as_frame
from metafeatures.dataset.dataset import check_settings
from metafeatures.errors import InputError, unknown_name
from metafeatures.extraction.single import as_dataset, describe
from metafeatures.files import (
    SUFFIXES,
    ReadOptions,
    is_partitioned_table,
    is_table_file,
    read_table,
)

MANIFEST_COLUMNS = ("file", "target", "task", "drop")


class Untyped(NamedTuple):
    """A source's table and target as they were read, with how, and the notes on that."""

    X: Any
    target: Any
    how: dict[str, Any]
    notes: list[str]


@dataclass(frozen=True)
class Source:
    """A dataset that has not been read yet."""

    name: Hashable
    content: Any
    """A `Path`, an OpenML id, a table or a `Dataset`."""
    target: Any = None
    """The target's values, or the name or position of its column."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Arguments of `Dataset`."""
    reading: ReadOptions = field(default_factory=ReadOptions)

    def __post_init__(self) -> None:
        # A bad setting is one error now, not one on each dataset's row.
        check_settings(self.settings.get("seed", 0), self.settings.get("max_rows"))

    def load(self) -> tuple[Dataset, dict[str, Any], list[str]]:
        """The dataset, how it was read and understood, and the notes on both."""
        if not isinstance(self.content, Dataset):
            return self.understand(self.read())
        if self.reading.drop:
            raise InputError("This is a Dataset already: drop the columns before making it.")
        return self.content, describe(self.content), self.content.notes

    def read(self) -> Untyped:
        """The first half of `load`, which still has the columns that a dataset leaves out."""
        X, target, how, notes = self.content, self.target, {}, []
        if isinstance(X, str | Path):
            file = read_table(X, self.reading)
            X, how, notes = file.frame, file.how, file.notes
            target = how.get("target") if target is None else target
        elif self.reading.drop:
            X = _without(as_frame(X), self.reading.drop)
        if isinstance(target, int):
            X = as_frame(X).rename(columns=str)
            if not -X.shape[1] <= target < X.shape[1]:
                raise InputError(f"The target is column {target}, but there are {X.shape[1]}.")
            target = X.columns[target]
        return Untyped(X, target, how, notes)

    def understand(self, untyped: Untyped) -> tuple[Dataset, dict[str, Any], list[str]]:
        """The second half of `load`."""
        X, target, how, notes = untyped
        data = as_dataset(X, target, **self.settings)
        table = describe(data) | {"target": target if isinstance(target, str) else None}
        return data, table | {"read": how}, list(dict.fromkeys(notes + data.notes))

    def digest(self) -> str:
        """A digest of the content, and of all that decides how it is understood."""
        import joblib

        content = self.content
        if isinstance(content, Path):
            # The names of a partitioned table's folders hold its partition columns.
            parts = (
                sorted(filter(Path.is_file, content.rglob("*"))) if content.is_dir() else [content]
            )
            digests = [(part.relative_to(content).as_posix(), _file_digest(part)) for part in parts]
            content = content.suffixes[-2:], digests
        settings = sorted(self.settings.items())
        return str(joblib.hash((content, self.target, settings, asdict(self.reading)), "sha1"))


def list_sources(datasets: Any, template: Source) -> Iterator[Source]:
    """A source for each dataset, lazily. A folder stands for the tables in it and below it.

    `template` supplies the target and the settings.
    """
    if isinstance(datasets, str | os.PathLike):
        datasets = [datasets]
    if (
        isinstance(datasets, Dataset)
        or len(getattr(datasets, "shape", ())) == 2
        or _is_pair(datasets)
    ):
        raise InputError("Expected several datasets, such as [(X, y), ...], but got just one.")
    named = isinstance(datasets, Mapping)
    for name, item in datasets.items() if named else enumerate(datasets):
        content, target = item if _is_pair(item) else (item, template.target)
        source = replace(template, name=name, content=content, target=target)
        if isinstance(content, str | os.PathLike):
            found = _locate(os.fspath(content))
            for shown, location in found.items():
                one = named and len(found) == 1
                yield replace(source, name=name if one else shown, content=location)
        else:
            yield source


def read_manifest(path: Path, template: Source) -> list[Source]:
    """The sources that a table lists under `file`, each with its own target, task and drops."""
    header = read_table(path, ReadOptions(header=1)).frame.columns
    for column in header:
        if column not in MANIFEST_COLUMNS:
            raise unknown_name(f"column of {path}", column, MANIFEST_COLUMNS)
    as_written = ReadOptions(header=1, text=tuple(header), not_missing=tuple(MARKERS - {""}))
    rows = read_table(path, as_written).frame
    if "file" not in header or rows["file"].isna().any():
        raise InputError(f"{path}: each row of a manifest needs an entry under 'file'.")
    sources: list[Source] = []
    for _, row in rows.iterrows():
        given = row.dropna()
        location = given["file"] if _is_openml(given["file"]) else str(path.parent / given["file"])
        settings = {**template.settings, "task": given.get("task", template.settings.get("task"))}
        listed = replace(template, target=given.get("target", template.target), settings=settings)
        if "drop" in given:
            dropped = tuple(name.strip() for name in given["drop"].split(";"))
            listed = replace(listed, reading=replace(template.reading, drop=dropped))
        sources += list_sources(location, listed)
    return sources


def _without(frame: pd.DataFrame, dropped: tuple[str, ...]) -> pd.DataFrame:
    names = list(map(str, frame.columns))
    if absent := [name for name in dropped if name not in names]:
        raise unknown_name("column to drop", absent[0], names)
    return frame.loc[:, [name not in dropped for name in names]]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_pair(item: Any) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and not isinstance(item[0], tuple | Dataset)


def _is_openml(location: str) -> bool:
    return location.startswith("openml:")


def _locate(location: str) -> dict[str, str | Path]:
    """Each table's name as the user would write it, and a location that holds in any process."""
    if _is_openml(location):
        return {location: location}
    path = Path(location).expanduser()
    if not path.is_dir() or is_partitioned_table(path):
        return {location: path.absolute()}
    files = list(_tables_in(path))
    if not files:
        kinds = ", ".join(suffix for suffix in SUFFIXES if suffix.count(".") == 1)
        raise InputError(f"The folder {location} holds no table ({kinds}).")
    return {str(file): file.absolute() for file in files}


def _tables_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("[!.]*")):
        if (path.is_file() and is_table_file(path)) or is_partitioned_table(path):
            yield path
        elif path.is_dir() and not path.is_symlink():  # A link may lead in a circle.
            yield from _tables_in(path)
