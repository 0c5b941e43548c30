"""The rows to learn from, and how they are split for validation."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, check_cv

from metafeatures.arrays import Integers, Matrix
from metafeatures.automl.screening import KEPT_COLUMNS, is_too_wide
from metafeatures.dataset import Task
from metafeatures.dataset.schema import Schema
from metafeatures.errors import InputError

MAX_FOLDED_ROWS, MIN_HOLDOUT_ROWS, MAX_VALIDATION_ROWS = 10_000, 3_000, 10_000
FOLDS_BY_WORK = {5: 6_000, 3: 25_000}
"""The most ``work`` for each second of budget at which that many folds leave time to search."""


class Fold(NamedTuple):
    train: Integers
    validation: Integers


@dataclass(frozen=True, eq=False)
class Problem:
    """A table and its target: numbers, or else positions in ``classes``."""

    X: pd.DataFrame
    y: NDArray[Any]
    classes: NDArray[Any] | None
    copies: Integers | None = None
    """From `copy_groups`. Copies of a row share a fold."""

    @property
    def task(self) -> Task:
        return "regression" if self.classes is None else "classification"

    @property
    def work(self) -> float:
        """Roughly proportional to the time that boosting takes."""
        n_classes = 0 if self.classes is None else len(self.classes)
        n_columns = KEPT_COLUMNS if is_too_wide(self.X) else self.X.shape[1]
        return len(self.y) * (n_columns + 10) * (n_classes if n_classes > 2 else 1)

    @cached_property
    def labels(self) -> NDArray[Any]:
        return self.y if self.classes is None else self.classes[self.y]

    def ideal_response(self, rows: Integers) -> Matrix:
        """What a model that is always right would respond."""
        y = self.y[rows, None]
        return y if self.classes is None else (y == np.arange(len(self.classes))).astype(float)


class VaryingColumns:
    """Reads tables by the schema of the first, as floats and categories, less constant columns."""

    def __init__(self, frame: pd.DataFrame, types: Any) -> None:
        self.schema = Schema(frame, types)
        typed = self.schema.read(frame)
        numbers = typed.select_dtypes(float)
        cells = numbers.to_numpy()
        is_same = (cells == cells[:1]).all(axis=0)
        same = {*numbers.columns[is_same]}
        same |= {name for name, text in typed.select_dtypes(object).items() if text.nunique() < 2}
        if len(same) == typed.shape[1]:  # A learner needs some column.
            same = set()
        self.constant = [field.name for field in self.schema.fields if field.name in same]
        self.schema.fields = [field for field in self.schema.fields if field.name not in same]

    def read(self, frame: pd.DataFrame) -> pd.DataFrame:
        typed = self.schema.read(frame).reset_index(drop=True)
        for field in self.schema.fields:
            if field.labels is not None:
                levels = dict.fromkeys([*field.labels, *sorted(pd.unique(typed[field.name]))])
                categories = pd.Index(list(levels), dtype=object)
                typed[field.name] = pd.Categorical(typed[field.name], categories)
        return typed


def affordable_cv(problem: Problem, seconds: float | None) -> float:
    """A number of folds, or the share of a holdout where they would leave no time to search."""
    n_rows = len(problem.y)
    if n_rows <= MAX_FOLDED_ROWS:
        for n_folds, most in FOLDS_BY_WORK.items():
            if seconds is None or problem.work <= most * seconds:
                return n_folds
    if n_rows < MIN_HOLDOUT_ROWS:
        return min(FOLDS_BY_WORK)
    return min(max(0.1, min(0.2, 2000 / n_rows)), MAX_VALIDATION_ROWS / n_rows)


def make_folds(problem: Problem, cv: Any, groups: Any, seed: int) -> list[Fold]:
    """The folds for a number of them, the share of a holdout, a splitter or a list of splits."""
    n_rows, is_count = len(problem.y), isinstance(cv, Integral)
    if isinstance(cv, Real) and not (float(cv) >= 2 if is_count else 0 < float(cv) < 1):
        raise InputError(f"cv must be at least 2 folds, or a share between 0 and 1; got {cv}.")
    if isinstance(cv, Real) and groups is None:
        copies = np.arange(n_rows) if problem.copies is None else problem.copies
        targets = problem.y[np.unique(copies, return_index=True)[1]]
        # Dealing out the rows in the order of their targets stratifies, however rare a class is.
        n_rows, shuffled = len(targets), np.random.default_rng(seed).permutation(len(targets))
        place = np.argsort(shuffled[np.argsort(targets[shuffled], kind="stable")])[copies]
        if is_count:
            n_folds = min(int(float(cv)), n_rows)
            masks = [np.equal(place % n_folds, fold) for fold in range(n_folds)]
        else:
            size = np.clip(round(float(cv) * n_rows), 1, n_rows - 1)
            masks = [np.isin(place, ((np.arange(size) + 0.5) * n_rows / size).astype(int))]
        return [Fold(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in masks]
    try:
        if is_count:
            cv = GroupKFold(min(cv, len(set(groups))), shuffle=True, random_state=seed)
        elif isinstance(cv, Real):
            cv = GroupShuffleSplit(1, test_size=cv, random_state=seed)
        splits = check_cv(cv).split(problem.X, problem.labels, groups)
        rows = np.arange(n_rows)
        folds = [Fold(rows[train], rows[validation]) for train, validation in splits]
    except (ValueError, IndexError) as error:
        raise InputError(f"Cannot split the rows for validation: {error}") from error
    if not folds or not all(len(part) for fold in folds for part in fold):
        raise InputError("cv must give at least one split, with rows on both sides.")
    return folds
