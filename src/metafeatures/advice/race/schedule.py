"""Who races, and on how many rows. Work is counted by a formula, and never by the clock."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from metafeatures.advice.forecast import Forecast
from metafeatures.advice.inputs import FEWEST_LEVELS
from metafeatures.dataset import Dataset
from metafeatures.metadataset import greedy_portfolio

SETTLED_BELOW = 0.001
"""With less expected regret than this, the measures have settled the choice."""
LEAST_GAIN = 0.0001
"""A learner races only if trying it is expected to save this much regret."""
MOST_LEARNERS = 5
FEWEST_ROWS, FEWEST_TRAINING_ROWS = 20, 400
ENOUGH_TESTED = 2000
_MICRO = 1e-6


class Cost(NamedTuple):
    """The work of one fit, in millionths of a unit. A unit is about one CPU second."""

    start: float
    row: float
    cell: float
    per_class: float = 0.0
    """How much of that each class beyond the second adds."""


_LINEAR = Cost(12_000, 3, 0.1, 0.05)
COSTS = {
    **dict.fromkeys(["logistic", "lda", "naive_bayes", "ridge", "lasso", "huber"], _LINEAR),
    "preprocessing": Cost(15_000, 1, 0.2),
    "knn": Cost(15_000, 20, 0.5),
    "svm": Cost(10_000, 40, 0.2, 0.03),
    "mlp": Cost(130_000, 40, 0.2, 0.03),
    "tree": Cost(4_000, 10, 1.0),
    "random_forest": Cost(25_000, 35, 2.5, 0.02),
    "extra_trees": Cost(20_000, 15, 2.0, 0.03),
    "boosting": Cost(10_000, 60, 1.5, 0.3),
}


class Race(NamedTuple):
    """`n_folds` fits of each learner on `n_training` rows, each tested on `n_tested` others."""

    learners: list[str]
    n_training: int
    n_tested: int
    n_folds: int
    work: float

    @property
    def as_table_of(self) -> float:
        """The size of a table whose learners the reference trains on as many rows."""
        return self.n_training * 4 / 3


def choose_race(
    forecast: Forecast, learners: list[str], data: Dataset, budget: float
) -> Race | None:
    """The learners that add most to each other, on the most rows that the budget allows."""
    if not budget or forecast.expected.min() < SETTLED_BELOW or data.distinct.n_rows < FEWEST_ROWS:
        return None
    order = greedy_portfolio(forecast.regrets, forecast.weights)
    chosen: list[int] = []
    least, race = np.full(len(forecast.weights), forecast.regrets.max() + 1), None
    for column in order:
        lowered = np.minimum(least, forecast.regrets[:, column])
        if len(chosen) < MOST_LEARNERS and forecast.weights @ (least - lowered) >= LEAST_GAIN:
            races = possible_races([learners[each] for each in (*chosen, column)], data)
            if affordable := next((each for each in races if each.work <= budget), None):
                chosen, least, race = [*chosen, column], lowered, affordable
    return race if len(chosen) > 1 else None


def possible_races(learners: list[str], data: Dataset) -> Iterator[Race]:
    """From the most training rows to the fewest. A small table is cross-validated."""
    n_rows, width = data.distinct.n_rows, _width(data)

    def race(n_training: int, n_tested: int, n_folds: int) -> Race:
        work = sum(_work(name, n_training, width, data) for name in (*learners, "preprocessing"))
        return Race(learners, n_training, n_tested, n_folds, n_folds * work)

    for n_splits in (4, 3, 2):
        n_tested = n_rows // n_splits
        n_folds = min(n_splits, math.ceil(ENOUGH_TESTED / n_tested))
        yield race(n_rows - n_tested, n_tested, n_folds)
    n_training = n_rows // 2
    while (n_training := n_training * 7 // 8) >= FEWEST_TRAINING_ROWS:
        yield race(n_training, min(n_rows - n_training, max(ENOUGH_TESTED, 2 * n_training)), 1)


def _width(data: Dataset) -> int:
    if not data.is_categorical.any():
        return data.n_columns
    return data.n_columns + sum(min(len(each), FEWEST_LEVELS) - 1 for each in data.table.levels)


def _work(name: str, n_rows: int, width: int, data: Dataset) -> float:
    start, row, cell, per_class = COSTS[name]
    classes = 1 + per_class * max(0, len(data.classes) - 2)
    return _MICRO * classes * (start + n_rows * (row + cell * width))
