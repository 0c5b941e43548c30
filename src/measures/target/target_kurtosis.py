from metafeatures import Dataset, measure
from metafeatures.shared import sample_kurtosis


@measure(
    tasks=("regression",),
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def target_kurtosis(data: Dataset, *, method: int = 3, bias: bool = True) -> float:
    """Excess kurtosis of the target. `method` and `bias` are those of `kurtosis`.

    High values mean heavy tails or outliers in the target; negative values, a flat or bimodal one.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> data = Dataset(list(range(2)), [-1, 1], task="regression")
    >>> round(target_kurtosis(data), 6)
    -2.75
    """
    return sample_kurtosis(data.target, method, bias)
