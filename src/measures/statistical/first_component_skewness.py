import math

from metafeatures import Dataset, measure
from metafeatures.shared import first_component, sample_skewness


@measure(
    range=(0, math.inf),
    reference="Feurer et al. (2015), Efficient and robust automated machine learning",
)
def first_component_skewness(data: Dataset) -> float:
    """Skew of the first component.

    Absolute skewness, m3 / m2^1.5, of the scores on the first principal component. It is absolute
    because a component's sign is arbitrary. Columns are centred, but not scaled.

    High values mean a long tail along the main axis of PCA; 0 means symmetry.

    Source: https://papers.nips.cc/paper/5872-efficient-and-robust-automated-machine-learning

    >>> round(first_component_skewness(Dataset([[0, 0]] * 4 + [[5, 5]])), 6)
    1.5
    """
    return abs(sample_skewness(first_component(data), method=1))
