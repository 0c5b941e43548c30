from metafeatures import Dataset, measure
from metafeatures.shared import variance_shares


@measure(range=(0, 1))
def third_component_share(data: Dataset) -> float:
    """Variance in the third component.

    Share of the total variance that lies along the third principal component. Columns are centred,
    but not scaled. It is 0 if there are too few of them.

    This is the explained variance ratio of PCA. High values mean a third strong direction; low
    values, fewer dominant directions or many weak ones.

    >>> data = Dataset([[3, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    >>> round(third_component_share(data) * (9 + 4 + 1), 6)
    1.0
    """
    shares = variance_shares(data)
    return float(shares[2]) if len(shares) > 2 else 0.0
