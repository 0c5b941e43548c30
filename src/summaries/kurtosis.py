from metafeatures import Vector, summary
from metafeatures.shared import sample_kurtosis


@summary(reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis")
def kurtosis(values: Vector, *, method: int = 3, bias: bool = True) -> float:
    """Excess kurtosis.

    With central moments m2 and m4, `method` 1 is g2 = m4 / m2^2 - 3, 2 is ((n + 1) g2 + 6) (n - 1)
    / ((n - 2) (n - 3)), and 3 is (g2 + 3) (1 - 1/n)^2 - 3. `bias=False` corrects g2 for bias first.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> kurtosis([-1, 1])
    -2.75
    """
    return sample_kurtosis(values, method, bias)
