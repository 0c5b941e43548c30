"""The steps that rebuild the encoders track, and the advice that is learned from it."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from metafeatures.encoders.evidence import (
    FOLD_SCORES,
    KEYS,
    PROFILES,
    Evidence,
    learner_scores,
    write_table,
)
from metafeatures.encoders.learning import learn_all_rules
from metafeatures.encoders.names import ADVISED, ANY_LEARNER, REGRESSION_METRIC, TRACK
from metafeatures.encoders.profiles import landmarks, open_columns, profile
from metafeatures.encoders.rules import save_rules
from metafeatures.encoders.stand_ins import stand_ins
from metafeatures.errors import InputError
from metafeatures.metadataset import BuildOptions, MetaDataset, TaskTable
from metafeatures.metadataset.tasks import Request, compute_parts

from ..manifest import ManifestLine, read_manifest, write_manifest
from ..reference import Reference
from ..selection import TASK_TYPES
from .scoring import COMPARED, N_SPLITS, as_dataset, score_table

MAX_ROWS = 5000
# Raise it after a change to the encoders or the folds: stored results carry it.
PROTOCOL = 3
_DECIMALS = 4


def build_encoder_scores(folder: Path, options: BuildOptions) -> None:
    """Score the encoders on those tasks of the learner tracks where they can matter."""
    reference = Reference(folder)
    lines = _candidates(reference)
    tables = [
        TaskTable(name, *reference.table(line.track, line.table), task=line.task)
        for name, line in lines.items()
    ]
    tables = [table for table in tables if open_columns(as_dataset(table))]
    if not tables:
        raise InputError("No task has a column of three levels or more for the encoders track.")
    settings = [PROTOCOL, COMPARED, *(repr(stand_ins(task, 0)) for task in TASK_TYPES)]
    results, failures = compute_parts(_score, tables, {"all": settings}, options, "encoder scores")
    if not results:
        raise InputError(f"No table could be scored. {failures[0]}")
    for failure in failures:
        warnings.warn(f"Left out {failure}", stacklevel=2)

    rows = [[task, *row] for task, parts in results.items() for row in parts["all"]]
    scores = pd.DataFrame(rows, columns=["task", "learner", "metric", "fold", *COMPARED])
    scores = scores.set_index(KEYS).sort_index().round(_DECIMALS)
    scored = [replace(lines[name], track=TRACK, table=name) for name in sorted(results)]
    _gate_view(scores, scored).save(folder / TRACK)
    write_table(folder / TRACK / FOLD_SCORES, scores)
    others = [line for line in read_manifest(folder) if line.track != TRACK]
    write_manifest(folder, [*others, *scored])


def build_rules(folder: Path) -> None:
    """Measure the track's tables as advice does, and learn the rules from that and the scores."""
    reference = Reference(folder)
    if TRACK not in reference.tracks:
        raise InputError(f"The {TRACK} track has no scores yet. Run the scores step first.")
    profiles = {table.name: _profile(table) for table in reference.tables(TRACK)}
    write_table(folder / TRACK / PROFILES, pd.DataFrame(profiles).T.rename_axis("task"))
    evidence = Evidence.load(folder / TRACK, reference.tracks[TRACK])
    save_rules(folder / TRACK, learn_all_rules(evidence))


def _candidates(reference: Reference) -> dict[str, ManifestLine]:
    """Each table's first task of each type, at its largest size up to ``MAX_ROWS``."""
    lines = [line for track in TASK_TYPES for line in reference.manifest.get(track, {}).values()]
    usable = (
        line for line in lines if line.n_rows <= MAX_ROWS and "@many-classes" not in line.table
    )
    by_size = sorted(usable, key=lambda line: line.n_rows)
    return {f"{line.source}@{line.task}": line for line in by_size}


def _score(request: Request) -> dict[str, Any]:
    return {"all": score_table(request.table)}


def _profile(table: TaskTable) -> "pd.Series[float]":
    data = as_dataset(table)
    row = profile(data, "dataset").iloc[0]
    return pd.concat([row, landmarks(data)]) if data.task == "classification" else row


def _gate_view(fold_scores: pd.DataFrame, lines: list[ManifestLine]) -> MetaDataset:
    """Each encoder's AUC or closeness, averaged over the four kinds of learner."""
    by_fold = pd.concat(
        learner_scores(fold_scores, ANY_LEARNER, metric) for metric in ("auc", REGRESSION_METRIC)
    ).reset_index()
    by_repeat = by_fold.groupby(["task", by_fold["fold"] // N_SPLITS])[list(ADVISED)].mean()
    return MetaDataset.from_scores(
        "mixed",
        by_repeat.round(_DECIMALS + 1),
        metric=f"auc or {REGRESSION_METRIC}",
        families={line.table: line.family for line in lines},
        audit={line.table: line.split == "audit" for line in lines},
    )
