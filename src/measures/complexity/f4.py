from metafeatures import Dataset, Vector, measure
from metafeatures.shared.separability.overlap import share_left_in_overlap


@measure(
    tasks=("classification",),
    cost="model",
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f4(data: Dataset) -> Vector:
    """For each pair of classes, the share of their rows that the columns in turn cannot separate.

    Each turn takes the unused column with the fewest remaining rows within both classes' ranges,
    the first on ties, and keeps only those rows.

    >>> f4(Dataset([[0, 3], [2, 0], [1, 2], [4, -1]], ["a", "a", "b", "b"])).tolist()
    [0.0]
    """
    return share_left_in_overlap(data, n_steps=data.numeric.shape[1])
