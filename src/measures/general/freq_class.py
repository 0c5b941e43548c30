from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_shares


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lindner and Studer (1999), AST: support for algorithm selection with a CBR approach",
)
def freq_class(data: Dataset) -> Vector:
    """Share of the rows in each class.

    Equal shares mean balanced classes. A high maximum or a low minimum means class imbalance.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> freq_class(Dataset([[1], [2], [3], [4]], ["a", "a", "a", "b"])).tolist()
    [0.75, 0.25]
    """
    return class_shares(data)
