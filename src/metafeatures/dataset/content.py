"""What a dataset holds, apart from its settings: the cells, the target and where they stood."""

from typing import Any, NamedTuple

import numpy as np

from metafeatures.arrays import Integers
from metafeatures.dataset.columns import Table
from metafeatures.dataset.copies import group_copies
from metafeatures.dataset.order import canonical_order
from metafeatures.dataset.sparse import select_cells, sparse_copy_groups
from metafeatures.dataset.target import Target
from metafeatures.dataset.views import select_columns, without_rounding
from metafeatures.limits import check_shape


class Content(NamedTuple):
    table: Table
    sparse: Any
    """If it is not None, the cells are here by column, and `table` has only their names."""
    target: Target
    rows: Integers
    columns: Integers
    may_have_copies: bool

    def in_canonical_order(self, n_jobs: int | None) -> "Content":
        rows, columns, has_repeats = canonical_order(self.table, self.target, self.sparse, n_jobs)
        content = self.select(columns, rows, n_jobs)
        return content._replace(may_have_copies=self.may_have_copies and has_repeats)

    def take(self, rows: Integers) -> "Content":
        """These rows."""
        sparse = None if self.sparse is None else select_cells(self.sparse, rows, None)
        table, target = self.table.take(rows), self.target.take(rows)
        return self._replace(table=table, sparse=sparse, target=target, rows=self.rows[rows])

    def select(
        self, columns: Integers, order: Integers | None = None, n_jobs: int | None = 1
    ) -> "Content":
        """These columns, with the rows in any new `order`."""
        content = self._replace(columns=self.columns[columns])
        if order is not None:
            content = content._replace(target=self.target.take(order), rows=self.rows[order])
        if self.sparse is None:
            return content._replace(table=select_columns(self.table, columns, order, n_jobs))
        names, no = tuple(self.table.names[j] for j in columns), np.zeros(len(columns), bool)
        table = self.table._replace(names=names, is_categorical=no, is_date=no)
        return content._replace(table=table, sparse=select_cells(self.sparse, order, columns))

    def dense_table(self) -> Table:
        if self.sparse is None:
            return self.table
        n_rows, n_columns = self.sparse.shape
        check_shape(n_rows, n_columns, "Made dense, as one of the measures needs it, the table")
        return self.table._replace(numbers=self.sparse.toarray(order="F"))

    def copy_groups(self) -> Integers:
        if self.sparse is None:
            values = [*map(without_rounding, self.table.numbers.T), self.target.values]
            return group_copies(values, list(self.table.codes.T))
        return sparse_copy_groups(self.sparse, self.target.values)
