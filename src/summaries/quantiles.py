from typing import Any

import numpy as np

from metafeatures import InputError, Vector, summary

SHARES = np.linspace(0, 1, 5)


@summary
def quantiles(
    values: Vector,
    *,
    package: str = "numpy",
    numpy_interpolation: Any = "linear",
    scipy_alphap: float = 0.4,
    scipy_betap: float = 0.4,
) -> Vector:
    """The minimum, the three quartiles and the maximum.

    With `package="numpy"`, `numpy_interpolation` is the method of `numpy.quantile`. With `"scipy"`,
    the k-th of n values is the quantile at (k - alphap) / (n + 1 - alphap - betap), as in
    `scipy.stats.mstats.mquantiles`.

    >>> quantiles([0, 4, 12]).tolist()
    [0.0, 2.0, 4.0, 8.0, 12.0]
    """
    if package == "numpy":
        try:
            return np.asarray(np.quantile(values, SHARES, method=numpy_interpolation))
        except ValueError as error:
            raise InputError(f"numpy_interpolation: {error}") from error
    if package == "scipy":
        n = len(values)
        ranks = scipy_alphap + SHARES * (n + 1 - scipy_alphap - scipy_betap)
        return np.interp(ranks, np.arange(1, n + 1), np.sort(values))
    raise InputError(f"package must be 'numpy' or 'scipy', not {package!r}.")
