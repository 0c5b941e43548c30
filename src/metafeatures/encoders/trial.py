"""Try a few ways of encoding the user's own table, on rows that the learner did not see."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from metafeatures.arrays import Integers
from metafeatures.dataset import Dataset
from metafeatures.dataset.copies import copy_groups
from metafeatures.encoders.codebooks import MAX_ONE_HOT_WIDTH
from metafeatures.encoders.folds import EncodedFold, quick_fits
from metafeatures.encoders.profiles import open_columns
from metafeatures.learners.folds import make_splits
from metafeatures.shared import shared

MIN_ROWS = 20
QUICK_SPLITS, THOROUGH_SPLITS = 4, 5
QUICK_WORK = 400_000
"""For each candidate and learner: the rows that it is fitted to, times the cost of a row."""
THOROUGH_ROWS = 10_000
HEAD_START = 0.05
_ROW_COST, _LEAST_SAMPLE, _LEAST_OF_A_CLASS = 80, 300, 10


def run_trial(
    folds: Sequence[EncodedFold],
    candidates: Mapping[str, Mapping[str, str]],
    learners: Sequence[Any],
    metric: str,
    n_threads: int | None = 1,
) -> "pd.Series[float]":
    """Each candidate's mean score over the folds and the learners.

    On several threads, which of equally near neighbours count would depend on the machine.
    """
    with quick_fits(), threadpool_limits(n_threads, "openmp"):
        scores = {
            name: np.mean([f.scores(choices, each)[metric] for f in folds for each in learners])
            for name, choices in candidates.items()
        }
    return pd.Series(scores, name=metric)


def winner(scores: "pd.Series[float]", folds: Sequence[EncodedFold]) -> str:
    """The best candidate, with a head start for the first, which the rules chose."""
    head_start = HEAD_START / np.sqrt(sum(fold.n_tested for fold in folds))
    return str((scores + head_start * (scores.index == scores.index[0])).idxmax())


@shared
def trial_folds(data: Dataset, thorough: bool) -> tuple[EncodedFold, ...]:
    """As many folds, of as many rows, as the work allows; none if the table is too small.

    On a large table the encoders still see every training row, as they will in the end: in a
    sample, levels would look rarer than they are.
    """
    copies, is_classification = copy_groups(data.table, data.target), data.task == "classification"
    n_splits = THOROUGH_SPLITS if thorough else QUICK_SPLITS
    n_train = data.n_rows * (n_splits - 1) // n_splits
    size = THOROUGH_ROWS if thorough else max(QUICK_WORK // _cost_of_a_row(data), _LEAST_SAMPLE)
    splits = make_splits(
        data.target, copies, stratified=is_classification, n_splits=n_splits, seed=data.seed
    )
    usable = [
        (train, test[_sample(data, test, size)])
        for train, test in (splits if data.n_rows >= MIN_ROWS else [])
        if _can_score(data, train, test)
    ]
    return tuple(
        EncodedFold(data, copies, train, test, _sample(data, train, size))
        for train, test in (usable if thorough else usable[: max(1, size // max(n_train, 1))])
    )


def _cost_of_a_row(data: Dataset) -> int:
    """It grows with the widest encoding, and with the classes, as boosting has trees for each."""
    levels = open_columns(data).values()
    n_outputs = len(data.classes) if len(data.classes) > 2 else 1
    width = 2 * (data.n_columns + n_outputs * len(levels))
    indicators = sum(min(count, MAX_ONE_HOT_WIDTH) for count in levels) // 4
    return (_ROW_COST + width + indicators) * (n_outputs + 3) // 4


def _can_score(data: Dataset, train: Integers, test: Integers) -> bool:
    if len(train) < MIN_ROWS // 2:
        return False
    if data.task == "regression":
        return bool(np.ptp(data.target[train]) and np.ptp(data.target[test]))
    return len(np.intersect1d(data.target[train], data.target[test])) > 1


def _sample(data: Dataset, rows: Integers, size: int) -> Integers:
    """The positions of about ``size`` of the rows, with some of even the rarest class."""
    shuffled = data.rng().permutation(len(rows))
    kept = np.arange(len(rows)) < size
    if data.task == "classification":
        classes = pd.Series(data.target[rows[shuffled]])
        kept |= classes.groupby(classes).cumcount().to_numpy() < _LEAST_OF_A_CLASS
    return np.sort(shuffled[kept])
