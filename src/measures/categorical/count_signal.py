from metafeatures import Dataset, Vector, measure
from metafeatures.shared.level_association import centred_ranks, rank_correlations
from metafeatures.shared.levels import count_groups


@measure(tasks=("classification", "regression"), range=(0, 1))
def count_signal(data: Dataset) -> Vector:
    """Absolute Spearman correlation of the target with how common each row's level is.

    If it is high for a categorical column, a count encoding suffices. It is undefined if the levels
    are equally common. "Missing" counts as a level. With over two classes, it is the root of the
    indicators' mean squared correlation, weighted by their variances.

    >>> data = Dataset(["x", "y", "y", "z"], ["a", "b", "b", "a"])
    >>> count_signal(data).round(4).tolist()
    [1.0]
    """
    groups = count_groups(data)
    ranks = centred_ranks(groups.level_count * groups.n_levels, data.n_rows)
    return rank_correlations(data, ranks[groups.of_level])
