from metafeatures import Dataset, measure
from metafeatures.shared import variance_shares


@measure(range=(0, 1))
def first_component_share(data: Dataset) -> float:
    """Variance in the first component.

    Share of the total variance that lies along the first principal component. Columns are centred,
    but not scaled.

    This is the explained variance ratio of PCA. High values mean correlated features, or one in
    large units; low values, no main direction.

    >>> data = Dataset([[3, 0, 0], [-3, 0, 0], [0, 2, 0], [0, -2, 0], [0, 0, 1], [0, 0, -1]])
    >>> round(first_component_share(data) * (9 + 4 + 1), 6)
    9.0
    """
    return float(variance_shares(data)[0])
