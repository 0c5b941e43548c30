from metafeatures import Dataset, measure
from metafeatures.shared import components_needed


@measure(
    range=(0, 1), reference="Lorena et al. (2019), How complex is your classification problem?"
)
def t4(data: Dataset, *, tx_n_components: float = 0.95) -> float:
    """Principal components per column.

    Principal components needed to explain over `tx_n_components` of the variance, per column.

    Values near 1 mean that PCA cannot reduce the dimensionality; low values, redundant or
    correlated features, or a few in large units.

    Source: https://doi.org/10.1145/3347711

    >>> t4(Dataset([[1, 2], [3, 4], [5, 6], [7, 8]]))
    0.5
    """
    return components_needed(data, tx_n_components) / data.numeric_width
