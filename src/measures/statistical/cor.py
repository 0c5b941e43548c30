from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_pairs import MAX_PAIRED_COLUMNS, pair_correlations


@measure(range=(0, 1), reference="Rivolli et al. (2022), Meta-features for meta-learning")
def cor(data: Dataset, *, max_attr_num: int | None = MAX_PAIRED_COLUMNS) -> Vector:
    """Absolute Pearson correlation of each pair of columns; undefined if one is constant.

    Pairs run (2, 1), (3, 1), (3, 2) and so on. With over `max_attr_num` columns, that many are
    drawn at random.

    >>> cor(Dataset([[1, 6, 1], [2, 4, 0], [3, 2, 1]])).round(6).tolist()
    [1.0, 0.0, 0.0]
    """
    return pair_correlations(data, max_attr_num)
