from metafeatures import Dataset, measure
from metafeatures.shared.univariate import defined_shape, sample_kurtosis


@measure(
    tasks=("regression",),
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def target_kurtosis(data: Dataset, *, method: int = 3, bias: bool = True) -> float:
    """Excess kurtosis of the target. `method` and `bias` are those of `kurtosis`.

    >>> data = Dataset(list(range(2)), [-1, 1], task="regression")
    >>> round(target_kurtosis(data), 6)
    -2.75
    """
    return defined_shape(sample_kurtosis(data.target, method, bias))
