"""One table and its target, as the test of added value sees them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Task
from metafeatures.dataset.columns import as_frame
from metafeatures.dataset.target import read_target
from metafeatures.errors import InputError

from ..selection.blocks import standard_scores
from ..selection.targets import Targets

FEWEST_ROWS = 20
MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a target. Features are fitted on all, and tested on the `tested` ones.

    `outcome` is the target in numbers: a quantity, or the position of each row's class.
    """

    X: pd.DataFrame
    y: "pd.Series[Any]"
    task: Task
    outcome: Any
    tested: Integers

    @classmethod
    def of(cls, X: Any, y: Any, task: Task | None = None, max_rows: int | None = None) -> Self:
        """Check a table and a target, and draw at most `max_rows` rows to test on."""
        frame = as_frame(X)
        target = read_target(y, task, len(frame))
        if target.task == "unsupervised":
            raise InputError("Features are judged against a target, and there is none.")
        labels, known = as_frame(y).iloc[:, 0], target.observed()
        if not known.all():
            frame, labels = frame[known], labels[known]
        n_rows, outcome = len(frame), target.values[known]
        size = n_rows if max_rows is None else min(n_rows, max_rows)
        if size < FEWEST_ROWS:
            raise InputError(f"The test needs {FEWEST_ROWS} rows with a target, and has {size}.")
        tested = np.sort(np.random.default_rng(0).permutation(n_rows)[:size])
        if not np.ptp(outcome[tested]):
            raise InputError("The target is constant, so there is nothing to predict.")
        return cls(frame, labels.set_axis(frame.index), target.task, outcome, tested)

    def target_columns(self, rows: Integers) -> Matrix:
        """A quantity's standard scores, or an indicator of each of the commonest classes."""
        outcome = self.outcome[rows]
        if self.task == "regression":
            return standard_scores(outcome)[:, None]
        commonest = np.argsort(-np.bincount(outcome), kind="stable")[:MOST_CLASSES]
        return np.asarray(outcome[:, None] == commonest, dtype=np.float64)

    def tracks(self) -> dict[str, Targets]:
        """The one track on which the judge tests a feature.

        A model gets a feature's values and not their ranks, so the test does too.
        """
        return {self.task: Targets(self.target_columns(self.tested), ranked=False)}
