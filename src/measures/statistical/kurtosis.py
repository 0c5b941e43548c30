from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_moments


@measure(
    per_column="numeric",
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def kurtosis(data: Dataset, *, method: int = 3, bias: bool = True) -> Vector:
    """How heavy each column's tails are.

    Excess kurtosis of each column; undefined for a constant one. With central moments m2 and m4,
    `method` 1 is g2 = m4 / m2^2 - 3, 2 is ((n + 1) g2 + 6) (n - 1) / ((n - 2) (n - 3)), and 3 is
    (g2 + 3) (1 - 1/n)^2 - 3. `bias=False` corrects g2 for bias first.

    High values mean heavy tails or outliers; values near 0, tails like the normal distribution's;
    negative values, flat or bimodal columns.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> kurtosis(Dataset([-1, 1])).tolist()
    [-2.75]
    """
    return column_moments(data).kurtosis(method, bias)
