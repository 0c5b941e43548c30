from metafeatures import Dataset, measure
from metafeatures.shared import sample_skewness


@measure(
    tasks=("regression",),
    reference="Joanes and Gill (1998), Comparing measures of sample skewness and kurtosis",
)
def target_skewness(data: Dataset, *, method: int = 3, bias: bool = True) -> float:
    """Skewness of the target. `method` and `bias` are those of `skewness`.

    High values mean a long right tail, which a log transform may mend; negative values, a long left
    tail; 0, symmetry.

    Source: https://doi.org/10.1111/1467-9884.00122

    >>> data = Dataset(list(range(4)), [0, 0, 0, 4], task="regression")
    >>> round(target_skewness(data), 6)
    0.75
    """
    return sample_skewness(data.target, method, bias)
