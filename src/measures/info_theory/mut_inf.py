import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_association


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    per_column="categorical",
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def mut_inf(data: Dataset) -> Vector:
    """What a column tells of the class.

    Mutual information of each column and the class, in bits: H(column) - H(column | class).

    This is the information gain. High values mark relevant features; 0 means that a feature alone
    tells nothing about the class.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> mut_inf(data).round(4).tolist()
    [1.0, 0.0]
    """
    columns = class_association(data)
    return columns.entropy - columns.conditional_entropy
