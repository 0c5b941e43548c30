"""The one argument of every measure."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, read_only
from metafeatures.dataset.columns import ColumnType, Levels, Table
from metafeatures.dataset.content import Content
from metafeatures.dataset.labelled import read_labelled
from metafeatures.dataset.rows import stratified_sample
from metafeatures.dataset.sparse import (
    DENSE_SAMPLE_CELLS,
    DENSE_SAMPLE_COLUMNS,
    MAX_CELLS_MADE_DENSE,
    TooLargeToBeDense,
    read_sparse,
)
from metafeatures.dataset.target import Task
from metafeatures.dataset.views import (
    Encoding,
    categorical_view,
    indicator_codes,
    numeric_view,
    pool_levels,
)
from metafeatures.errors import InputError, Undefined

DEFAULT_MAX_ROWS = 10_000
CELLS_PER_BLOCK = 1 << 20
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
        A label or a number for each row, or the name of a column. A Series that has the table's
        index is matched by it, and anything else by position. Rows without one are dropped.
    task
        `classification`, `regression` or `unsupervised`. By default, what the data suggest.
    types
        Column name to `numeric` or `categorical`, where the table's own type is not wanted.
        Such a column is never left out.
    seed
        The seed of `rng()`.
    max_rows
        Measures that fit a model or compare rows see a sample of this size. None is exact.
    n_jobs
        Threads for the costly computations; by default, all cores. Values do not depend on it.
    encoding
        How categories become numbers, and numbers categories.
    keep_order
        Keep the caller's layout, as pymfe does: its order of rows, columns and levels, and its
        copies of rows. By default the order depends on the content alone.

    Attributes
    ----------
    n_rows, n_columns : int
        The table's size before any encoding, without the target and what was left out.
    task : str
        The task that was given, or else the one that the data suggest.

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
        as_sparse = None if types or keep_order else read_sparse(X, y, task)
        (_, table, target, rows, notes), sparse = as_sparse or (
            read_labelled(X, y, task, types),
            None,
        )
        if not table.names:
            raise InputError(
                "Every column is text whose values are all distinct, and so an identifier. "
                "Convert numbers to a numeric type, or declare the columns' types."
            )
        content = Content(table, sparse, target, rows, np.arange(len(table.names)), not keep_order)
        settings = _Settings(int(seed), max_rows, n_jobs, encoding or Encoding(), keep_order)
        self._adopt(content if keep_order else content.in_canonical_order(n_jobs), settings, notes)

    def _adopt(self, content: Content, settings: _Settings, notes: list[str]) -> None:
        table, sparse, target, rows, columns, _ = self._content = read_only(content)
        self.row_numbers: Integers = rows
        """Where each row stood in the caller's table."""
        self.column_numbers: Integers = columns
        """Where each column stood, among those of the caller's that were not left out."""
        self.memo: dict[Hashable, Any] = {}
        """The results of the shared computations."""
        self.task: Task = target.task
        self.n_rows: int = len(rows)
        self.n_columns: int = len(table.names)
        self.is_categorical: Mask = table.is_categorical
        """For each raw column, whether it holds levels."""
        self.sparse: Any = sparse
        """The cells of a large sparse table, as a `csc_array` of finite floats; or else None."""
        if sparse is not None:
            read_only((sparse.data, sparse.indices, sparse.indptr))
        self.names: tuple[Hashable, ...] = table.names
        self.seed, self.max_rows, self.n_jobs, self.encoding, self.keep_order = settings
        self._settings = settings
        self._target = target
        self._notes = notes
        self._samples: dict[tuple[int, int], Dataset] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        # Views and shared results are rebuilt on demand, and can be far larger than the table.
        return _from_parts, (self._content, self._settings, self._notes)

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
    def table(self) -> Table:
        """The raw columns, to count cells or levels in. Like the views, it is dense."""
        if self._stays_sparse:
            raise TooLargeToBeDense(
                f"The sparse table has {self.n_rows * self.n_columns:,} cells, and at most "
                f"{MAX_CELLS_MADE_DENSE:,} are made dense. Pass fewer rows or columns."
            )
        return read_only(self._content.dense_table())

    @cached_property
    def frame(self) -> pd.DataFrame:
        """The columns under their names, each as floats or a pandas category, unfilled."""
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
        return _usable(
            numeric_view(self.pooled, self.encoding, fill=True, as_pymfe=self.keep_order)
        )

    @cached_property
    def numeric_width(self) -> int:
        """The number of columns of `numeric`, without building it."""
        if self.sparse is not None:
            return self.n_columns
        shown = indicator_codes(self.pooled, self.encoding, fill=True, as_pymfe=self.keep_order)
        if width := self.n_columns - len(self.table.levels) + sum(map(len, shown)):
            return width
        raise Undefined("no column is left after encoding")

    @cached_property
    def numeric_observed(self) -> Matrix:
        """`numeric` for statistics of single columns: missing cells are NaN, and not a level."""
        if not self.has_missing:
            return self.numeric
        return _usable(
            numeric_view(self.pooled, self.encoding, fill=False, as_pymfe=self.keep_order)
        )

    @cached_property
    def categorical(self) -> Integers:
        """Codes from 0: categorical columns, then numeric ones in equal-frequency bins.

        Every code up to a column's largest occurs. "Missing" is its last level.
        """
        codes = self.categorical_observed
        if not self.has_missing:
            return codes
        return _usable(np.asfortranarray(np.where(codes < 0, codes.max(axis=0) + 1, codes)))

    @cached_property
    def categorical_observed(self) -> Integers:
        """`categorical` for statistics of single columns: missing cells are -1, and not a level."""
        return _usable(
            categorical_view(
                self.pooled, self.encoding, as_pymfe=self.keep_order, n_jobs=self.n_jobs
            )
        )

    @cached_property
    def has_missing(self) -> bool:
        """Whether any cell is missing."""
        table = self._content.table
        return bool(np.isnan(table.numbers).any() or (table.codes < 0).any())

    @cached_property
    def pooled(self) -> Table:
        """`table`, with the rare levels pooled as they are in the views."""
        return pool_levels(self.table, self.encoding.max_levels)

    @cached_property
    def originals(self) -> Integers:
        """For each row, the first of its copies, or else itself. Chance repeats are no copies."""
        if not self._content.may_have_copies:
            return read_only(np.arange(self.n_rows))
        groups = self._content.copy_groups()
        return read_only(np.unique(groups, return_index=True)[1][groups])

    @property
    def distinct(self) -> "Dataset":
        """The dataset without its copies of rows, any of which would predict its original."""
        return self._distinct or self

    @property
    def is_sampled(self) -> bool:
        """Whether `sample` leaves out rows other than copies."""
        return self.max_rows is not None and self.distinct.n_rows > self.max_rows

    @property
    def sample(self) -> "Dataset":
        """What measures that fit a model or compare rows see: `max_rows` rows of `distinct`."""
        return self.sample_of(self.max_rows or self.n_rows)

    def sample_of(self, n_rows: int, n_columns: int | None = None) -> "Dataset":
        """At most `n_rows` rows of `distinct`, stratified by class or by decile of the target.

        With `n_columns`, at most so many raw columns are drawn too. The draw is seeded and is made
        once, so measures that ask for the same size share their work on it.

        >>> Dataset([[i] for i in range(90)], ["a", "a", "b"] * 30).sample_of(6).target.sum().item()
        2
        """
        if self._distinct is not None:
            return self._distinct.sample_of(n_rows, n_columns)
        shape = min(n_rows, self.n_rows), min(n_columns or self.n_columns, self.n_columns)
        if shape == (self.n_rows, self.n_columns):
            return self
        if shape not in self._samples:
            self._samples[shape] = self._draw(*shape)
        return self._samples[shape]

    @property
    def dense_sample(self) -> "Dataset":
        """What a measure sees of a sparse table, if it needs a view that would be too large."""
        n_columns = min(self.n_columns, DENSE_SAMPLE_COLUMNS)
        return self.sample.sample_of(DENSE_SAMPLE_CELLS // n_columns, n_columns)

    def column_blocks(self) -> Iterator["Dataset"]:
        """Datasets of a few of a sparse table's columns each, small enough to be made dense.

        Work that takes each column by itself runs on each, and joins the results. A table that is
        not sparse is one block.
        """
        if self.sparse is None:
            yield self
            return
        step = max(1, CELLS_PER_BLOCK // self.n_rows)
        for start in range(0, self.n_columns, step):
            block = self._content.select(np.arange(start, min(start + step, self.n_columns)))
            dense = block._replace(table=block.dense_table(), sparse=None, may_have_copies=False)
            yield _from_parts(dense, self._settings, [])

    @property
    def notes(self) -> list[str]:
        """What was dropped or pooled, in sentences."""
        cap = self.encoding.max_levels
        names = np.fromiter(self.names, object)[self.is_categorical]
        pooled = [
            f"Pooled the rarest of the {len(levels):,} levels of {name!r}, leaving {cap}."
            for name, levels in zip(names, self._content.table.levels, strict=True)
            if cap is not None and len(levels) > cap
        ]
        copies = (
            f"{self.n_rows - self.distinct.n_rows:,} of the {self.n_rows:,} rows are copies. "
            "Measures that fit a model or compare rows see only the originals."
        )
        notes = self._notes + pooled + [copies] * (self._distinct is not None)
        if self._stays_sparse:
            notes.append(
                f"Measures that need a dense table see a draw of {self.dense_sample.n_rows:,} rows "
                f"and {self.dense_sample.n_columns:,} columns of this sparse one."
            )
        return notes

    def take(self, rows: Integers, encoding: Encoding | None = None) -> "Dataset":
        """The dataset of these rows, in this order; the same otherwise, but for any `encoding`."""
        content = self._content.take(rows)
        if not self.keep_order and np.bincount(content.rows).max(initial=0) > 1:
            content = content._replace(may_have_copies=True)
        return _from_parts(content, self._settings._replace(encoding=encoding or self.encoding), [])

    @property
    def _stays_sparse(self) -> bool:
        is_large = self.n_rows * self.n_columns > MAX_CELLS_MADE_DENSE
        return is_large and self.sparse is not None and self.max_rows is not None

    @cached_property
    def _distinct(self) -> "Dataset | None":
        if not self._content.may_have_copies:
            return None
        rows = np.flatnonzero(self.originals == np.arange(self.n_rows))
        if len(rows) == self.n_rows:
            return None
        # Ordered afresh, so that copying a table's rows changes none of these measures.
        content = self._content.take(rows)._replace(may_have_copies=False)
        return _from_parts(content.in_canonical_order(self.n_jobs), self._settings, [])

    def _draw(self, n_rows: int, n_columns: int) -> "Dataset":
        if n_columns < self.n_columns:
            kept = np.sort(self.rng().choice(self.n_columns, n_columns, replace=False))
            content = self.sample_of(n_rows)._content.select(kept)
        else:
            content = self._content.take(stratified_sample(self._target, n_rows, self.rng()))
        return _from_parts(content._replace(may_have_copies=False), self._settings, [])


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
