"""The steps that rebuild the reference."""

import shutil
from dataclasses import replace
from pathlib import Path

from metafeatures.catalogue import measure_entries
from metafeatures.dataset import DEFAULT_MAX_ROWS, Task
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Measures, make_plan
from metafeatures.metadataset import BuildOptions, add_values, score_tasks

from .corpus import table_names
from .manifest import MANIFEST, read_manifest, write_manifest
from .reference import Reference
from .selection import TASK_TYPES, select_tasks

# A task stays if its best learner scores between these: above chance, and short of perfect.
_WORTH_KEEPING = {"classification": (0.58, 0.9995), "regression": (0.505, 0.95)}
_SCORE_DECIMALS = 5
# On the usual sample, measures that cost rows squared would take most of a rebuild's time.
QUADRATIC_ROWS = 2000


def build_tasks(folder: Path, options: BuildOptions) -> None:
    """Choose the tasks and write the manifest. A track loses its scores if their tasks changed."""
    before = read_manifest(folder) if (folder / MANIFEST).exists() else []
    chosen = select_tasks(table_names(), options)
    chosen += [entry for entry in before if entry.track not in TASK_TYPES]
    for track in {entry.track for entry in before if entry not in chosen}:
        if (folder / track).exists():
            shutil.rmtree(folder / track)
    write_manifest(folder, chosen)


def build_scores(folder: Path, track: Task, options: BuildOptions) -> None:
    """Score the panel on a track, and strike tasks at chance or solved from the manifest."""
    reference = Reference(folder)
    reference.cache_tables(progress=options.progress)
    meta = score_tasks(list(reference.tables(track)), track, options=options)
    meta = meta.subset(meta.scores.max(axis=1).between(*_WORTH_KEEPING[track]))
    targets = [reference.manifest[track][name].target for name in meta.tasks.index]
    rounded = meta.repeat_scores.round(_SCORE_DECIMALS)
    meta = replace(meta, tasks=meta.tasks.assign(target=targets), repeat_scores=rounded)
    meta.save(folder / track)
    entries = read_manifest(folder)
    write_manifest(folder, (e for e in entries if e.track != track or e.table in meta.tasks.index))


def build_values(
    folder: Path, track: str, options: BuildOptions, measures: Measures = "all"
) -> None:
    """Bring a track's values up to date with the catalogue."""
    reference = Reference(folder)
    if track not in reference.tracks:
        raise InputError(f"The {track} track has no scores yet. Run the scores step first.")
    reference.cache_tables(progress=options.progress)
    tables = list(reference.tables(track))
    meta, steps = reference.tracks[track], make_plan(measures).steps
    costly = [name for name, step in steps.items() if step.measure.cost == "quadratic"]
    others = [name for name in steps if name not in costly]
    for names, max_rows in (others, DEFAULT_MAX_ROWS), (costly, QUADRATIC_ROWS):
        if names:
            meta = add_values(meta, tables, measures=names, max_rows=max_rows, options=options)
    known = {name: m for name, m in meta.measures.items() if name in measure_entries()}
    meta.with_measures(known).save(folder / track)
