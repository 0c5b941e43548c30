from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import per_column
from metafeatures.shared.univariate import sample_skewness


@measure(reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis")
def skewness(data: Dataset, *, method: int = 3, bias: bool = True) -> Vector:
    """Skewness of each column; undefined for a constant one.

    With central moments m2 and m3, `method` 1 is g1 = m3 / m2^1.5, 2 is g1 sqrt(n (n - 1)) / (n -
    2), and 3 is g1 (1 - 1/n)^1.5. `bias=False` corrects g1 for bias first.

    >>> skewness(Dataset([0, 0, 0, 4])).round(6).tolist()
    [0.75]
    """
    return per_column(data, lambda ordered: sample_skewness(ordered, method, bias))
