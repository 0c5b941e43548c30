import math

from metafeatures import Dataset, measure


@measure(
    range=(0, math.inf),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def t2(data: Dataset) -> float:
    """Columns of the numeric view per row.

    High values mean high dimensionality, with few samples for each feature; low values, a tall
    table.

    Source: https://doi.org/10.1145/3347711

    >>> t2(Dataset([[1, 2], [3, 4], [5, 6], [7, 8]]))
    0.5
    """
    return data.numeric_width / data.n_rows
