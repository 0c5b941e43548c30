import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_association


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    per_column="categorical",
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def joint_ent(data: Dataset) -> Vector:
    """Joint entropy of column and class.

    Joint entropy of each column and the class, in bits. The share of each cell of their contingency
    table is raised by 1e-8.

    High values mean many equally common pairings of value and class; low values, few.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> joint_ent(data).round(4).tolist()
    [1.0, 2.0]
    """
    return class_association(data).joint_entropy
