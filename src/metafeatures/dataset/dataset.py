"""The one argument of every measure."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix, read_only
from metafeatures.dataset.columns import ColumnType, Levels, Table, as_frame, type_columns
from metafeatures.dataset.rows import canonical_order, stratified_sample
from metafeatures.dataset.target import Target, Task, read_target
from metafeatures.dataset.views import Encoding, categorical_view, numeric_view, pool_levels
from metafeatures.errors import InputError, Undefined

DEFAULT_MAX_ROWS = 10_000
RULES_VERSION = 2
"""Goes into the key of every stored value. Raise it when a change here moves any value."""


class _Settings(NamedTuple):
    seed: int
    max_rows: int | None
    n_jobs: int | None
    encoding: Encoding
    keep_order: bool


class Dataset:
    """A table and its target, as read-only views that are built when first used.

    Parameters
    ----------
    X
        A pandas, polars or Arrow table, a NumPy array, a SciPy sparse matrix or a list of rows.
    y
        A label or a number for each row, matched by position. Rows without one are dropped.
    task
        `classification`, `regression` or `unsupervised`. By default, what `y` suggests.
    types
        Column name to `numeric` or `categorical`, where the table's own type is not wanted.
    seed
        The seed of `rng()`.
    max_rows
        Measures that cost rows squared see a stratified sample of this size. None is exact.
    n_jobs
        Threads for the costly computations; by default, all cores. Values do not depend on it.
    encoding
        How categories become numbers, and numbers categories.
    keep_order
        Keep the caller's row order. By default rows are sorted by a hash of their content.

    Examples
    --------
    >>> data = Dataset([[1.0, "a"], [None, "b"], [3.0, "a"]], ["no", "yes", "no"], keep_order=True)
    >>> data.task, data.target.tolist()
    ('classification', [0, 1, 0])
    >>> data.numeric.tolist()
    [[1.0, 1.0, 0.0], [2.0, 0.0, 1.0], [3.0, 1.0, 0.0]]
    """

    def __init__(
        self,
        X: Any,
        y: Any = None,
        *,
        task: Task | None = None,
        types: Mapping[Any, ColumnType] | None = None,
        seed: int = 0,
        max_rows: int | None = DEFAULT_MAX_ROWS,
        n_jobs: int | None = None,
        encoding: Encoding | None = None,
        keep_order: bool = False,
    ) -> None:
        check_settings(seed, max_rows)
        frame = as_frame(X)
        if frame.size == 0:
            raise InputError("The table is empty: {} rows and {} columns.".format(*frame.shape))

        notes = []
        target = read_target(y, task, len(frame))
        rows = np.flatnonzero(target.observed())
        if len(rows) == 0:
            raise InputError("The target is missing in every row.")
        if len(rows) < len(frame):
            notes.append(f"Dropped {len(frame) - len(rows):,} of {len(frame):,} rows: no target.")
            frame, target = frame.iloc[rows], target.take(rows)

        table, identifiers = type_columns(frame, types or {})
        if not table.names:
            raise InputError(
                "Every column is text whose values are all distinct, and so an identifier. "
                "Convert numbers to a numeric type, or declare the columns' types."
            )
        notes += [f"Left out {name!r}: an identifier, as no value recurs." for name in identifiers]
        if not keep_order:
            order = canonical_order(table, target)
            table, target, rows = table.take(order), target.take(order), rows[order]
        settings = _Settings(int(seed), max_rows, n_jobs, encoding or Encoding(), keep_order)
        self._adopt(table, target, rows, settings, notes)

    def _adopt(
        self, table: Table, target: Target, rows: Integers, settings: _Settings, notes: list[str]
    ) -> None:
        self.table: Table = read_only(table)
        """The raw columns, for measures that count cells, types or levels."""
        self.row_numbers: Integers = read_only(rows)
        """Where each row stood in the caller's table."""
        self.memo: dict[Hashable, Any] = {}
        """The results of the shared computations."""
        self.task: Task = target.task
        self.n_rows: int = len(rows)
        self.n_columns: int = len(table.names)
        self.seed, self.max_rows, self.n_jobs, self.encoding, self.keep_order = settings
        self._settings = settings
        self._target = read_only(target)
        self._notes = notes
        self._samples: dict[int, Dataset] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Views and shared results are rebuilt on demand, and can be far larger than the table.
        parts = (self.table, self._target, self.row_numbers, self._settings, self._notes)
        return _from_parts, parts

    def __repr__(self) -> str:
        return f"<Dataset: {self.n_rows:,} rows, {self.n_columns:,} columns, {self.task}>"

    def rng(self) -> np.random.Generator:
        """A fresh generator, so that no measure's draws depend on what ran before it."""
        return np.random.default_rng(self.seed)

    @property
    def target(self) -> NDArray[Any]:
        """Each row's position in `classes`, or its float in a regression."""
        if self.task == "unsupervised":
            raise Undefined("there is no target")
        return self._target.values

    @property
    def classes(self) -> Levels:
        """The class labels that occur, sorted. Empty unless the task is classification."""
        return self._target.classes

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The columns under their names, each as floats or a pandas category, with their gaps."""
        numbers = iter(self.table.numbers.T)
        categories = (
            pd.Categorical.from_codes(codes, pd.Index(levels))
            for codes, levels in zip(self.table.codes.T, self.table.levels, strict=True)
        )
        columns = [next(categories if kind else numbers) for kind in self.table.is_categorical]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(list(self.table.names), axis=1)

    @cached_property
    def numeric(self) -> Matrix:
        """Numeric columns, then 0/1 columns for the levels of the categorical ones.

        Rows are whole: a missing number is its column's median, and "missing" is a level.
        """
        return _usable(numeric_view(self._pooled, self.encoding, fill=True))

    @cached_property
    def numeric_observed(self) -> Matrix:
        """`numeric` for statistics of single columns: gaps are NaN, and not a level."""
        if not self.has_gaps:
            return self.numeric
        return _usable(numeric_view(self._pooled, self.encoding, fill=False))

    @cached_property
    def categorical(self) -> Integers:
        """Codes from 0: categorical columns, then numeric ones in equal-frequency bins.

        Every code up to a column's largest occurs. "Missing" is its last level.
        """
        codes = self.categorical_observed
        if not self.has_gaps:
            return codes
        return _usable(np.asfortranarray(np.where(codes < 0, codes.max(axis=0) + 1, codes)))

    @cached_property
    def categorical_observed(self) -> Integers:
        """`categorical` for statistics of single columns: gaps are -1, and not a level."""
        return _usable(categorical_view(self._pooled, self.encoding))

    @cached_property
    def has_gaps(self) -> bool:
        """Whether any cell is missing."""
        return bool(np.isnan(self.table.numbers).any() or (self.table.codes < 0).any())

    @property
    def is_sampled(self) -> bool:
        """Whether `sample` leaves rows out."""
        return self.max_rows is not None and self.n_rows > self.max_rows

    @property
    def sample(self) -> "Dataset":
        """What measures that cost rows squared see: at most `max_rows` rows."""
        return self.sample_of(self.max_rows or self.n_rows)

    def sample_of(self, n_rows: int) -> "Dataset":
        """At most `n_rows` rows: a seeded sample, stratified by class or by decile of the target.

        It is drawn once, so measures that ask for the same size share their work on it.

        >>> Dataset([[i] for i in range(90)], ["a", "a", "b"] * 30).sample_of(6).target.sum().item()
        2
        """
        if n_rows >= self.n_rows:
            return self
        if n_rows not in self._samples:
            self._samples[n_rows] = self.take(stratified_sample(self._target, n_rows, self.rng()))
        return self._samples[n_rows]

    @property
    def notes(self) -> list[str]:
        """What was dropped or pooled, in sentences."""
        cap = self.encoding.max_levels
        names = np.fromiter(self.table.names, object)[self.table.is_categorical]
        return self._notes + [
            f"Pooled the rarest of the {len(levels):,} levels of {name!r}, leaving {cap}."
            for name, levels in zip(names, self.table.levels, strict=True)
            if cap is not None and len(levels) > cap
        ]

    def take(self, rows: Integers, encoding: Encoding | None = None) -> "Dataset":
        """The dataset of these rows, in this order; the same otherwise, but for any `encoding`."""
        settings = self._settings._replace(encoding=encoding or self.encoding)
        table, target = self.table.take(rows), self._target.take(rows)
        return _from_parts(table, target, self.row_numbers[rows], settings, [])

    @cached_property
    def _pooled(self) -> Table:
        return pool_levels(self.table, self.encoding.max_levels)


def check_settings(seed: object, max_rows: object) -> None:
    """Refuse a seed or a sample size that no dataset can use."""
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise InputError(f"The seed must be a whole number from 0 to 2**32 - 1, not {seed!r}.")
    if not (max_rows is None or (isinstance(max_rows, Integral) and int(max_rows) >= 2)):
        raise InputError(f"max_rows must be None or a whole number from 2, not {max_rows!r}.")


def _from_parts(*parts: Any) -> Dataset:
    data = object.__new__(Dataset)
    data._adopt(*parts)
    return data


def _usable(view: NDArray[Any]) -> NDArray[Any]:
    if view.shape[1] == 0:
        raise Undefined("no column is left after encoding")
    return read_only(view)
