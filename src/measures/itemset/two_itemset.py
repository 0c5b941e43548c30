from metafeatures import Dataset, InputError, Vector, measure
from metafeatures.shared.column_pairs import paired_columns
from metafeatures.shared.itemsets import exclusive_shares


@measure(
    range=(0, 1),
    reference="Song et al. (2012), Automatic recommendation of classification algorithms",
)
def two_itemset(data: Dataset, *, max_items: int | None = 5_000) -> Vector:
    """Share of the rows that hold exactly one of two items, for items of different columns.

    An item is a level of a column, or a bin of a numeric one. Rows with a gap in either column are
    left out. The pairs number about half the square of the items, so with over `max_items` items,
    columns that hold about that many are drawn at random.

    >>> two_itemset(Dataset([["x", "u"], ["x", "u"], ["y", "u"], ["x", "u"]])).tolist()
    [0.25, 0.75]
    """
    if max_items is not None and max_items < 1:
        raise InputError(f"max_items must be None or positive, not {max_items!r}.")
    codes = data.categorical_observed
    n_columns, n_items = codes.shape[1], int((codes.max(axis=0) + 1).sum())
    fitting = None if max_items is None else max(2, n_columns * max_items // max(1, n_items))
    return exclusive_shares(codes.T[paired_columns(data, n_columns, fitting)].T)
