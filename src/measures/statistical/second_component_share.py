from metafeatures import Dataset, measure
from metafeatures.shared import variance_shares


@measure(range=(0, 1))
def second_component_share(data: Dataset) -> float:
    """Variance in the second component.

    Share of the total variance that lies along the second principal component. Columns are centred,
    but not scaled. It is 0 if there are too few of them.

    This is the explained variance ratio of PCA. High values mean a second strong direction; low
    values, one dominant direction or many weak ones.

    >>> data = Dataset([[3, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    >>> round(second_component_share(data) * (9 + 4 + 1), 6)
    4.0
    """
    shares = variance_shares(data)
    return float(shares[1]) if len(shares) > 1 else 0.0
