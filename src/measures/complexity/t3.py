from metafeatures import Dataset, measure
from metafeatures.shared import components_needed


@measure(
    range=(0, 1), reference="Lorena et al. (2019), How complex is your classification problem?"
)
def t3(data: Dataset, *, tx_n_components: float = 0.95) -> float:
    """Principal components per row.

    Principal components needed to explain over `tx_n_components` of the variance, per row.

    High values mean few samples for the intrinsic dimensionality that PCA finds; low values,
    plenty.

    Source: https://doi.org/10.1145/3347711

    >>> t3(Dataset([[1, 2], [3, 4], [5, 6], [7, 8]]))
    0.25
    """
    return components_needed(data, tx_n_components) / data.n_rows
