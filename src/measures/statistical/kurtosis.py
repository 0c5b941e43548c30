from metafeatures import Dataset, Vector, measure
from metafeatures.shared.column_statistics import per_column
from metafeatures.shared.univariate import sample_kurtosis


@measure(reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis")
def kurtosis(data: Dataset, *, method: int = 3, bias: bool = True) -> Vector:
    """Excess kurtosis of each column; undefined for a constant one.

    With central moments m2 and m4, `method` 1 is g2 = m4 / m2^2 - 3, 2 is ((n + 1) g2 + 6) (n - 1)
    / ((n - 2) (n - 3)), and 3 is (g2 + 3) (1 - 1/n)^2 - 3. `bias=False` corrects g2 for bias first.

    >>> kurtosis(Dataset([-1, 1])).tolist()
    [-2.75]
    """
    return per_column(data, lambda ordered: sample_kurtosis(ordered, method, bias))
