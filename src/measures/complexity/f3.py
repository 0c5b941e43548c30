from metafeatures import Dataset, Vector, measure
from metafeatures.shared.separability.overlap import share_left_in_overlap


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f3(data: Dataset) -> Vector:
    """For each pair of classes, the share of their rows that the best column cannot separate.

    A column cannot separate the rows that lie within both classes' ranges.

    >>> f3(Dataset([[0], [2], [1], [4]], ["a", "a", "b", "b"])).tolist()
    [0.5]
    """
    return share_left_in_overlap(data, n_steps=1)
