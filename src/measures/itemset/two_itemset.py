import numpy as np

from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.arrays import Integers
from metafeatures.shared import cross_table, kernel, paired_columns


@measure(
    range=(0, 1),
    reference="Song et al. (2012), Automatic recommendation of classification algorithms",
)
def two_itemset(data: Dataset, *, max_items: int | None = 5_000) -> Vector:
    """How much two values exclude each other.

    Share of the rows that hold exactly one of two items, for items of different columns. An item is
    a level of a column, or a bin of a numeric one. Rows with a missing cell in either are left out.
    The pairs number about half the square of the items, so with over `max_items` items, columns
    that hold about that many are drawn at random.

    High values mean that two items exclude each other; values near 0, that they occur together or
    are both rare.

    >>> two_itemset(Dataset([["x", "u"], ["x", "u"], ["y", "u"], ["x", "u"]])).tolist()
    [0.25, 0.75]
    """
    if max_items is not None and max_items < 1:
        raise InputError(f"max_items must be None or positive, not {max_items!r}.")
    codes = data.categorical_observed
    n_columns, n_items = codes.shape[1], int((codes.max(axis=0) + 1).sum())
    fitting = None if max_items is None else max(2, n_columns * max_items // max(1, n_items))
    columns = np.ascontiguousarray(codes.T[paired_columns(data, n_columns, fitting)], np.int32)
    sizes = columns.max(axis=1).astype(np.int64) + 1
    shares = np.empty((sizes.sum() ** 2 - sizes @ sizes) // 2)
    _fill_shares(columns, sizes - 1, shares)
    return shares


@kernel
def _fill_shares(columns: Integers, top_codes: Integers, shares: Vector) -> None:
    filled = 0
    for i in range(len(columns)):
        for j in range(i + 1, len(columns)):
            table = cross_table(columns[i], top_codes[i], columns[j], top_codes[j])
            for a in range(1, table.shape[0]):
                for b in range(1, table.shape[1]):
                    shares[filled] = (table[a, 0] + table[0, b] - 2 * table[a, b]) / table[0, 0]
                    filled += 1
