import numpy as np

from metafeatures import Dataset, Vector, measure


@measure(
    range=(0, 1),
    reference="Song et al. (2012), Automatic recommendation of classification algorithms",
)
def one_itemset(data: Dataset) -> Vector:
    """How common each value is.

    Share of a column's observed cells that hold each of its levels, column by column. Numeric
    columns are cut into bins of equal frequency.

    High values mean a dominant value; low values, rare ones.

    >>> one_itemset(Dataset(["x", "x", "y", "x"])).tolist()
    [0.75, 0.25]
    """
    counts = (np.bincount(codes + 1)[1:] for codes in data.categorical_observed.T)
    return np.concatenate([column / column.sum() for column in counts])
