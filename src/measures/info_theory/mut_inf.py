import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import class_association


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def mut_inf(data: Dataset) -> Vector:
    """Mutual information of each column and the class, in bits: H(a) + H(y) - `joint_ent`.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> mut_inf(data).round(4).tolist()
    [1.0, 0.0]
    """
    return class_association(data).mutual_information
