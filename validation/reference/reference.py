"""Read a reference: its tracks, its version, and the raw table of each task."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import platformdirs
from tqdm import tqdm

from metafeatures.data import reference_folder
from metafeatures.errors import InputError, unknown_name
from metafeatures.metadataset import MetaDataset, TaskTable
from metafeatures.running import result_key

from .corpus import cut_task, read_source
from .manifest import ManifestLine, read_manifest, write_manifest
from .tables import decode_table, encode_table, read_table, table_digest, write_table


def cache_folder() -> Path:
    default = platformdirs.user_cache_path("metafeatures")
    return Path(os.environ.get("METAFEATURES_CACHE") or default)


class Reference:
    """A reference folder. Each part is read when first used, so opening it is cheap."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder).resolve()
        self.manifest: dict[str, dict[str, ManifestLine]] = {}
        """The entries by track and task name."""
        for entry in read_manifest(self.folder):
            self.manifest.setdefault(entry.track, {})[entry.table] = entry
        own_tables = self.folder / "tables"
        self._tables = own_tables if own_tables.is_dir() else cache_folder() / "tables"

    @cached_property
    def tracks(self) -> dict[str, MetaDataset]:
        """The meta-dataset of each track that has been scored."""
        scored = [name for name in self.manifest if (self.folder / name).is_dir()]
        return {name: MetaDataset.load(self.folder / name) for name in scored}

    @cached_property
    def version(self) -> str:
        """A digest of the tracks, their tasks and their scores. Values are no part of it."""
        parts = {
            name: [
                [self.manifest[name][task].digest for task in track.tasks.index],
                track.tasks.to_numpy().tolist(),
                list(track.repeat_scores.columns),
                (track.repeat_scores.to_numpy() * 1e6).round().tolist(),
            ]
            for name, track in self.tracks.items()
        }
        return result_key(parts)[:12]

    def table(self, track: str, name: str) -> "tuple[pd.DataFrame, pd.Series[Any]]":
        """A task's raw ``(X, y)``, checked against its digest. It is cached on first use."""
        if name not in self._entries(track):
            raise unknown_name("task", name, self.manifest[track])
        entry = self.manifest[track][name]
        content = read_table(self._tables, entry.digest)
        return decode_table(content or self._cut(entry, read_source(entry.source)))

    def tables(self, track: str) -> Iterator[TaskTable]:
        """Every task of a track, audit split included."""
        for name, entry in self._entries(track).items():
            X, y = self.table(track, name)
            yield TaskTable(name, X, y, entry.family, entry.split == "audit", entry.task)

    def cache_tables(self, *, progress: bool = True) -> None:
        """Cut the tables that the cache lacks. Call it before work that has a time limit."""
        missing = defaultdict(list)
        for entries in self.manifest.values():
            for entry in entries.values():
                if not (self._tables / entry.digest).exists():
                    missing[entry.source].append(entry)
        hidden = None if progress and missing else True  # None hides it outside a terminal.
        for name in tqdm(missing, "Caching", unit="table", disable=hidden):
            source = read_source(name)
            for entry in missing[name]:
                self._cut(entry, source)

    def _entries(self, track: str) -> dict[str, ManifestLine]:
        if track not in self.manifest:
            raise unknown_name("track", track, self.manifest)
        return self.manifest[track]

    def _cut(self, entry: ManifestLine, source: pd.DataFrame) -> bytes:
        content = cut_task(source, entry.task, entry.target, entry.dropped, entry.n_rows)
        if table_digest(content) != entry.digest:
            raise InputError(
                f"{entry.table} differs from the table that was scored. "
                'Install the pinned versions of its sources: pip install ".[contribute]"'
            )
        write_table(self._tables, content)
        return content


def load_reference(folder: str | os.PathLike[str] | None = None) -> Reference:
    """The reference in ``folder``, else in ``METAFEATURES_REFERENCE``, else the bundled one."""
    return Reference(folder or reference_folder())


def write_reference(
    folder: str | os.PathLike[str],
    tracks: Mapping[str, MetaDataset],
    tables: Mapping[str, Sequence[TaskTable]],
) -> Reference:
    """Write a reference that holds its own tables, from each track's meta-dataset and tables."""
    entries = []
    for track, meta in tracks.items():
        meta.save(Path(folder, track))
        by_name = {table.name: table for table in tables[track]}
        for name, family, audit in meta.tasks[["family", "audit"]].itertuples():
            X, y = pd.DataFrame(by_name[name].X), pd.Series(by_name[name].y)
            digest = write_table(Path(folder, "tables"), encode_table(X, y))
            split, task = "audit" if audit else "gate", by_name[name].in_track(meta.task)
            entries.append(
                ManifestLine(track, task, name, str(y.name), len(y), family, split, digest, [])
            )
    write_manifest(Path(folder), entries)
    return Reference(folder)
