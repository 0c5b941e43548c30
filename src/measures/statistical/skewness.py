from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_moments


@measure(
    per_column="numeric",
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def skewness(data: Dataset, *, method: int = 3, bias: bool = True) -> Vector:
    """How lopsided each column is.

    Skewness of each column; undefined for a constant one. With central moments m2 and m3, `method`
    1 is g1 = m3 / m2^1.5, 2 is g1 sqrt(n (n - 1)) / (n - 2), and 3 is g1 (1 - 1/n)^1.5.
    `bias=False` corrects g1 for bias first.

    High values mean a long right tail, which a logarithm may mend; negative values, a long left
    tail; 0, symmetry.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> skewness(Dataset([0, 0, 0, 4])).round(6).tolist()
    [0.75]
    """
    return column_moments(data).skewness(method, bias)
