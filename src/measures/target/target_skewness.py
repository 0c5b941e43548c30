from metafeatures import Dataset, measure
from metafeatures.shared.univariate import defined_shape, sample_skewness


@measure(
    tasks=("regression",),
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def target_skewness(data: Dataset, *, method: int = 3, bias: bool = True) -> float:
    """Skewness of the target. `method` and `bias` are those of `skewness`.

    >>> data = Dataset(list(range(4)), [0, 0, 0, 4], task="regression")
    >>> round(target_skewness(data), 6)
    0.75
    """
    return defined_shape(sample_skewness(data.target, method, bias))
