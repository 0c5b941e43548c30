import math

import numpy as np

from metafeatures import Dataset, InputError, measure
from metafeatures.shared import normality_tests, per_column


@measure(
    range=(0, math.inf), reference="Royston (1995), Remark AS R94: a remark on algorithm AS 181"
)
def nr_norm(
    data: Dataset,
    *,
    method: str = "shapiro-wilk",
    threshold: float = 0.05,
    failure: str = "soft",
    max_samples: int = 5000,
) -> float:
    """Number of normal columns.

    Number of columns that pass for normal: p > `threshold` on the first `max_samples` rows.
    `method` is `shapiro-wilk`, `dagostino-pearson`, `anderson-darling` or `all`. With `all`, a
    column must pass one test if `failure` is `soft`, and every test if it is `hard`. A constant
    column never passes, nor does one with too few values for the test.

    High values mean that many features follow a normal (Gaussian) distribution; 0 means that all
    fail the test of normality.

    Source: https://doi.org/10.2307/2986146

    >>> nr_norm(Dataset([[1, 0], [2, 0], [3, 0], [4, 0], [5, 9]]))
    1.0
    """
    if failure not in ("soft", "hard"):
        raise InputError(f"failure must be 'soft' or 'hard', not {failure!r}.")
    if not 0 < threshold < 1:
        raise InputError(f"threshold must be between 0 and 1, not {threshold!r}.")
    if max_samples < 1:
        raise InputError(f"max_samples must be positive, not {max_samples!r}.")
    tests = normality_tests(method)
    passes = sum(per_column(data, test, first_rows=max_samples) > threshold for test in tests)
    return float(np.count_nonzero(passes >= (1 if failure == "soft" else len(tests))))
