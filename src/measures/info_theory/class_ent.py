import math

from metafeatures import Dataset, measure
from metafeatures.shared import class_counts, entropy


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Michie et al. (1994), Machine Learning, Neural and Statistical Classification",
)
def class_ent(data: Dataset) -> float:
    """Entropy of the class, in bits.

    High values mean many, balanced classes; low values, few classes or class imbalance.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> class_ent(Dataset([1, 2, 3, 4], ["a", "a", "b", "c"]))
    1.5
    """
    return entropy(class_counts(data))
