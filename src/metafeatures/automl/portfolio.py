"""The configurations to try first, learned from their losses on the reference's tables."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np
import pandas as pd

from metafeatures.arrays import Matrix
from metafeatures.automl.problem import Problem
from metafeatures.automl.space import Configuration
from metafeatures.dataset import Task
from metafeatures.errors import require_format
from metafeatures.metadataset.portfolio import greedy_portfolio

FORMAT_VERSION = 1
NEIGHBOURS, NEIGHBOURS_WEIGHT = 8, 0.5


def regrets(losses: Matrix) -> Matrix:
    """Each table's losses on a scale where its best is 0, and its worst quarter is 1."""
    losses = np.where(np.isnan(losses), np.nanmax(losses, axis=1, keepdims=True), losses)
    excess = losses - losses.min(axis=1, keepdims=True)
    return np.asarray(np.minimum(1, excess / (np.quantile(excess, 0.75, axis=1)[:, None] + 1e-300)))


@dataclass(frozen=True, eq=False)
class LossTable:
    """Reference tasks x ``configurations``: squared error in validation, NaN for a failure."""

    task: Task
    configurations: list[Configuration]
    losses: pd.DataFrame
    rows: "pd.Series[int]"
    """How many rows of its source each task was cut to."""

    @classmethod
    def parse(cls, text: str, task: Task) -> Self:
        stored = json.loads(text)
        require_format(stored["format"], FORMAT_VERSION)
        tasks = pd.DataFrame.from_dict(stored[task], "index")
        losses = pd.DataFrame(list(tasks["losses"]), tasks.index, dtype=float)
        return cls(task, stored["configurations"], losses, tasks["rows"])

    def order(self, values: "pd.Series[Any] | None" = None) -> list[int]:
        """The portfolio. With a table's meta-features, the tasks most like it count for half."""
        weights = pd.Series(1 / len(self.losses), self.losses.index)
        if values is not None:
            from metafeatures.automl.neighbours import nearest_tasks

            nearest = nearest_tasks(self.task, self.rows, values)[:NEIGHBOURS]
            weights *= 1 - NEIGHBOURS_WEIGHT
            weights[nearest] += NEIGHBOURS_WEIGHT / max(1, len(nearest))
        return greedy_portfolio(regrets(self.losses.to_numpy()), np.asarray(weights, float))


@cache
def shipped_losses(task: Task) -> LossTable:
    return LossTable.parse((files(__package__) / "losses.json").read_text("utf-8"), task)


def order_for(problem: Problem) -> list[int]:
    """The portfolio for this table. It loads numba, so it is meant for a worker."""
    from metafeatures.automl.neighbours import meta_features

    return shipped_losses(problem.task).order(meta_features(problem))
