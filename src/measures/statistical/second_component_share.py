from metafeatures import Dataset, measure
from metafeatures.shared.covariance import variance_share


@measure(range=(0, 1))
def second_component_share(data: Dataset) -> float:
    """Share of the total variance that lies along the second principal component.

    Columns are centred, but not scaled. It is 0 if there are too few of them.

    >>> data = Dataset([[3, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    >>> round(second_component_share(data) * (9 + 4 + 1), 6)
    4.0
    """
    return variance_share(data, 2)
