import math

from metafeatures import Dataset, measure
from metafeatures.shared import class_association, class_counts, entropy


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def eq_num_attr(data: Dataset) -> float:
    """Columns needed to tell the class.

    How many average columns it would take to tell the class: `class_ent` / mean `mut_inf`.

    High values mean that each feature is weak, so many must be combined; low values, that a few
    suffice.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> round(eq_num_attr(data), 4)
    2.0
    """
    return entropy(class_counts(data)) / class_association(data).mean_information()
