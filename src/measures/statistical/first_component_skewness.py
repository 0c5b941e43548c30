import math

from metafeatures import Dataset, measure
from metafeatures.shared.covariance import first_component
from metafeatures.shared.univariate import sample_skewness


@measure(
    range=(0, math.inf),
    reference="Feurer et al. (2015), Efficient and robust automated machine learning",
)
def first_component_skewness(data: Dataset) -> float:
    """Absolute skewness, m3 / m2^1.5, of the scores on the first principal component.

    It is absolute because a component's sign is arbitrary. Columns are centred, but not scaled.

    >>> round(first_component_skewness(Dataset([[0, 0]] * 4 + [[5, 5]])), 6)
    1.5
    """
    return abs(float(sample_skewness(first_component(data), method=1)))
