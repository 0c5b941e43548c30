import math
from numbers import Real

from metafeatures import Dataset, InputError, measure
from metafeatures.shared import class_counts


@measure(
    tasks=("classification",),
    range=(0, math.inf),
    reference="Pimentel and de Carvalho (2019), A new data characterization",
)
def sc(data: Dataset, *, size: float = 15, normalize: bool = False) -> float:
    """Number of small classes.

    Number of classes with fewer than `size` rows, or with `normalize`, their share.

    High values mean many rare classes, a kind of class imbalance; 0 means that none is small.

    >>> sc(Dataset([[1], [2], [3]], ["a", "a", "b"]), size=2)
    1.0
    """
    if not (isinstance(size, Real) and size >= 0):
        raise InputError(f"size must be a number from 0, not {size!r}.")
    is_small = class_counts(data) < size
    return float(is_small.mean() if normalize else is_small.sum())
