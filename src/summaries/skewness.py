from metafeatures import Vector, summary
from metafeatures.shared import sample_skewness


@summary(reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis")
def skewness(values: Vector, *, method: int = 3, bias: bool = True) -> float:
    """Skewness.

    With central moments m2 and m3, `method` 1 is g1 = m3 / m2^1.5, 2 is g1 sqrt(n (n - 1)) / (n -
    2), and 3 is g1 (1 - 1/n)^1.5. `bias=False` corrects g1 for bias first.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> round(skewness([0, 0, 0, 4]), 6)
    0.75
    """
    return sample_skewness(values, method, bias)
