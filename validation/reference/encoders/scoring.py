"""Cross-validate every encoder with every kind of learner on one table."""

from collections.abc import Mapping
from typing import Any

from metafeatures.dataset import Dataset
from metafeatures.dataset.copies import copy_groups
from metafeatures.encoders.folds import EncodedFold, quick_fits
from metafeatures.encoders.names import ADVISED, for_task
from metafeatures.encoders.profiles import open_columns
from metafeatures.encoders.stand_ins import stand_ins
from metafeatures.learners.folds import Split, make_splits
from metafeatures.metadataset import TaskTable

N_SPLITS = 3
_FOLDS_FROM_ROWS = {0: 2 * N_SPLITS, 150: N_SPLITS, 2000: 2}
"""A larger table needs fewer folds for the same noise."""
FORTY_LEVELS = "forty_levels"
COMPARED = (*ADVISED, FORTY_LEVELS)


def as_dataset(table: TaskTable) -> Dataset:
    return Dataset(table.X, table.y, task=table.task, keep_order=True, n_jobs=1)


def outer_splits(data: Dataset) -> list[Split]:
    splits = make_splits(
        data.target,
        copy_groups(data.table, data.target),
        stratified=data.task == "classification",
        n_splits=N_SPLITS,
        n_repeats=2,
    )
    return splits[: min(n for rows, n in _FOLDS_FROM_ROWS.items() if data.n_rows >= rows)]


def forty_level_rule(levels: Mapping[str, int]) -> dict[str, str]:
    """The common rule of thumb: one-hot under 40 levels, and otherwise target encoding."""
    return {name: "one_hot" if count < 40 else "target" for name, count in levels.items()}


def score_table(table: TaskTable) -> list[list[Any]]:
    """Rows of a learner, a metric, a fold, and the score of each of ``COMPARED``."""
    data = as_dataset(table)
    levels, copies = open_columns(data), copy_groups(data.table, data.target)
    compared = [dict.fromkeys(levels, for_task(encoder, data.task)) for encoder in ADVISED]
    compared.append(forty_level_rule(levels))
    learners, rows = stand_ins(data.task, data.seed), []
    with quick_fits():
        for number, (train, test) in enumerate(outer_splits(data)):
            fold = EncodedFold(data, copies, train, test)
            for kind, learner in learners.items():
                scores = [fold.scores(choices, learner) for choices in compared]
                rows += [[kind, m, number, *(each[m] for each in scores)] for m in scores[0]]
    return rows
