import math

from metafeatures import Dataset, measure
from metafeatures.shared.classes import class_counts
from metafeatures.shared.contingency import entropy


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def class_ent(data: Dataset) -> float:
    """Entropy of the class, in bits.

    >>> class_ent(Dataset([1, 2, 3, 4], ["a", "a", "b", "c"]))
    1.5
    """
    return entropy(class_counts(data))
