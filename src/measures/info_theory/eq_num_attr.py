import math

from metafeatures import Dataset, measure
from metafeatures.shared.classes import class_counts
from metafeatures.shared.contingency import entropy, mean_class_information


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def eq_num_attr(data: Dataset) -> float:
    """How many average columns it would take to tell the class: `class_ent` / mean `mut_inf`.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> round(eq_num_attr(data), 4)
    2.0
    """
    return entropy(class_counts(data)) / mean_class_information(data)
