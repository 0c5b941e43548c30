"""Keep a large sparse table sparse. It has the values that its dense form would have."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Integers
from metafeatures.dataset.columns import Table
from metafeatures.dataset.copies import group_copies
from metafeatures.dataset.labelled import Labelled, read_labelled
from metafeatures.dataset.target import Task, split_target
from metafeatures.errors import InputError
from metafeatures.limits import check_shape

if TYPE_CHECKING:
    from scipy.sparse import csc_array

MAX_DENSE_CELLS = 1_000_000
MAX_DENSITY = 0.25
EXCERPT_CELLS, MAX_EXCERPT_COLUMNS = 2_000_000, 256
MAX_NEAR_MISS_COLUMNS = 64
MAX_CELLS_MADE_DENSE = 20_000_000
DENSE_SAMPLE_CELLS, DENSE_SAMPLE_COLUMNS = 2_000_000, 500


class TooLargeToBeDense(InputError):
    """A view of a large sparse table was asked for. A measure is then run on a sample of it."""


def read_sparse(X: Any, y: Any, task: Task | None) -> tuple[Labelled, csc_array] | None:
    """`read_labelled` and the cells, which its table then lacks; None if dense serves as well."""
    if not _is_large_and_sparse(X, y):
        return None
    from scipy.sparse import csc_array

    names, index = pd.RangeIndex(X.shape[1]), None
    if isinstance(X, pd.DataFrame):
        X, y = split_target(X, y) if isinstance(y, str) else (X, y)
        X, names, index = X.sparse.to_coo(), X.columns, X.index
    check_shape(*X.shape, n_cells=X.nnz)
    matrix = csc_array(X, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if matrix.nnz > MAX_DENSITY * math.prod(X.shape) or not np.isfinite(matrix.data).all():
        return None

    shown = _excerpt(matrix, y)
    excerpt = pd.DataFrame(matrix[:, shown].toarray(), index, names[shown])
    labelled = read_labelled(excerpt, y, task)
    kept = np.delete(np.arange(len(names)), shown[~names[shown].isin(labelled.table.names)])
    n_rows, no = len(labelled.rows), np.zeros(len(kept), bool)
    empty = np.empty((n_rows, 0))
    table = Table(tuple(names[kept]), no, empty, empty.astype(np.int32), (), no)
    return labelled._replace(table=table), select_cells(matrix, labelled.rows, kept)


def select_cells(matrix: csc_array, rows: Integers | None, columns: Integers | None) -> csc_array:
    """These rows and columns, in this order. None stands for all."""
    if columns is not None:
        matrix = matrix[:, columns]
    return matrix if rows is None else matrix.tocsr()[rows].tocsc()


def sparse_copy_groups(matrix: csc_array, target: NDArray[Any]) -> Integers:
    """`copy_groups`. Chance is judged by the columns in which two rows alone differ."""
    rows, columns = matrix.indices, np.arange(matrix.shape[1]).repeat(np.diff(matrix.indptr))
    places = pd.util.hash_array(columns)
    cells = pd.util.hash_array(pd.util.hash_array(matrix.data) + places)
    hashes = np.zeros(matrix.shape[0], np.uint64)
    np.add.at(hashes, rows, cells)

    rest = pd.Index(hashes[rows] - cells)
    is_first = ~pd.Index(hashes[rows] + places).duplicated()
    is_near_miss = rest.isin(hashes) | ((rest + places).duplicated() & is_first)
    judged = np.unique(columns[is_near_miss])[:MAX_NEAR_MISS_COLUMNS]
    is_judged = np.isin(columns, judged)
    np.subtract.at(hashes, rows[is_judged], cells[is_judged])
    return group_copies([pd.factorize(hashes)[0], *matrix[:, judged].toarray().T, target])


def _is_large_and_sparse(X: Any, y: Any) -> bool:
    shape: tuple[int, ...] = tuple(getattr(X, "shape", ()))
    if len(shape) != 2 or math.prod(shape) <= MAX_DENSE_CELLS:
        return False
    if not isinstance(X, pd.DataFrame):
        return hasattr(X, "tocsc") and X.dtype.kind in "iuf" and not isinstance(y, str)
    dtypes = X.dtypes.drop(y, errors="ignore") if isinstance(y, str) else X.dtypes
    return all(
        isinstance(d, pd.SparseDtype) and d.kind in "iuf" and d.fill_value == 0 for d in dtypes
    )


def _excerpt(matrix: csc_array, y: Any) -> Integers:
    """The columns that say most of the target: those as full as it is, and then the fullest."""
    filled = np.diff(matrix.indptr)
    values = np.asarray(y)
    as_full = filled == (np.count_nonzero(values) if values.dtype.kind in "biuf" else -1)
    width = np.clip(EXCERPT_CELLS // matrix.shape[0], 2, MAX_EXCERPT_COLUMNS)
    return np.sort(np.lexsort((-filled, ~as_full))[:width])
