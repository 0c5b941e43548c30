"""One table and its target, as the test of added value sees them."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Task, read_labelled
from metafeatures.dataset.columns import as_frame
from metafeatures.dataset.target import split_target
from metafeatures.errors import InputError
from metafeatures.features.steps import select
from metafeatures.selection.blocks import standard_scores
from metafeatures.selection.targets import Targets

FEWEST_ROWS = 20
FEWEST_GROUPS = 10
MOST_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a target. Features are fitted on all, and tested on the `tested` ones.

    `outcome` is the target in numbers: a quantity, or the position of each row's class.
    `groups` numbers the subjects whose rows are not independent, if there are such.
    """

    X: pd.DataFrame
    y: "pd.Series[Any]"
    task: Task
    outcome: Any
    tested: Integers
    groups: Integers | None = None

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any,
        task: Task | None = None,
        max_rows: int | None = None,
        group: Hashable | None = None,
    ) -> Self:
        """Check a table and a target, and draw at most `max_rows` rows to test on.

        `group` names the column that tells which rows are of one subject.
        """
        frame, y = split_target(X, y) if isinstance(y, str) else (as_frame(X), y)
        labelled = read_labelled(frame, y, task)
        if (target := labelled.target).task == "unsupervised":
            raise InputError("Features are judged against a target, and there is none.")
        # Not the reader's own frame: a feature may use an identifier, and the checks name a leak.
        if len(labelled.rows) < len(frame):
            frame = frame.iloc[labelled.rows]
        labels = pd.Series(labelled.y, frame.index, name=as_frame(y).columns[0])
        n_rows, outcome = len(frame), target.values
        size = n_rows if max_rows is None else min(n_rows, max_rows)
        if size < FEWEST_ROWS:
            raise InputError(f"The test needs {FEWEST_ROWS} rows with a target, and has {size}.")
        tested = np.sort(np.random.default_rng(0).permutation(n_rows)[:size])
        if not np.ptp(outcome[tested]):
            raise InputError("The target is constant, so there is nothing to predict.")
        groups = None if group is None else _group_numbers(select(frame, group), tested)
        return cls(frame, labels, target.task, outcome, tested, groups)

    def groups_of(self, rows: Integers) -> Integers | None:
        """The groups of some rows, or None if rows are independent."""
        return None if self.groups is None else self.groups[rows]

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
        columns, groups = self.target_columns(self.tested), self.groups_of(self.tested)
        return {self.task: Targets(columns, groups, ranked=False)}


def _group_numbers(labels: "pd.Series[Any]", tested: Integers) -> Integers:
    """A number for each label, and one of its own for each row that has none."""
    numbers, distinct = pd.factorize(labels)
    unlabelled = numbers < 0
    numbers[unlabelled] = len(distinct) + np.arange(unlabelled.sum())
    if (n_groups := len(np.unique(numbers[tested]))) < FEWEST_GROUPS:
        raise InputError(
            f"The test needs {FEWEST_GROUPS} groups, and {labels.name!r} has {n_groups}."
        )
    return numbers.astype(np.int64)
