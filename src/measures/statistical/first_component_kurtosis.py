from metafeatures import Dataset, measure
from metafeatures.shared.covariance import first_component
from metafeatures.shared.univariate import sample_kurtosis


@measure(reference="Feurer et al. (2015), Efficient and robust automated machine learning")
def first_component_kurtosis(data: Dataset) -> float:
    """Excess kurtosis, m4 / m2^2 - 3, of the scores on the first principal component.

    Columns are centred, but not scaled.

    >>> round(first_component_kurtosis(Dataset([[0, 0], [5, 5]])), 6)
    -2.0
    """
    return float(sample_kurtosis(first_component(data), method=1))
