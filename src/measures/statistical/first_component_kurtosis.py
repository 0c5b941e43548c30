from metafeatures import Dataset, measure
from metafeatures.shared import first_component, sample_kurtosis


@measure(reference="Feurer et al. (2015), Efficient and robust automated machine learning")
def first_component_kurtosis(data: Dataset) -> float:
    """Tails of the first component.

    Excess kurtosis, m4 / m2^2 - 3, of the scores on the first principal component. Columns are
    centred, but not scaled.

    High values mean outliers or heavy tails along the main axis of PCA; values near -2, two
    clusters.

    Source: https://papers.nips.cc/paper/5872-efficient-and-robust-automated-machine-learning

    >>> round(first_component_kurtosis(Dataset([[0, 0], [5, 5]])), 6)
    -2.0
    """
    return sample_kurtosis(first_component(data), method=1)
