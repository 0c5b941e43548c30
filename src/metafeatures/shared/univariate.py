"""Formulas that measures and summaries share. Each takes a vector, or each column of a matrix."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix, sorted_quantiles
from metafeatures.errors import InputError, Undefined

Values: TypeAlias = NDArray[np.float64]
"""Finite numbers, at least one in each column."""

QUARTILE_SHARES = np.linspace(0, 1, 5)
ROUNDING = np.finfo(np.float64).eps


def deviations(values: Values) -> Values:
    """Values less their mean: exact zeros if they are constant, and accurate at any offset."""
    shifted: Values = values - values[0]
    shifted -= np.add.reduce(shifted) / len(values)
    return shifted


def variance(values: Values, ddof: int) -> Any:
    """The variance with divisor n - `ddof`, or NaN if that is not positive."""
    squares = deviations(values)
    squares *= squares
    return np.add.reduce(squares) / (len(values) - ddof if len(values) > ddof else np.nan)


def quartiles(ordered: Values) -> Matrix:
    """The minimum, the three quartiles and the maximum of sorted values, along the first axis."""
    n = len(ordered)
    found = sorted_quantiles(ordered.reshape(n, -1), np.array([n]), QUARTILE_SHARES)
    return found if ordered.ndim == 2 else found[:, 0]


def sorted_median(ordered: Values) -> Any:
    """The median of sorted values."""
    return (ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def fences(lower: Values, upper: Values, whis: float) -> tuple[Values, Values]:
    """Tukey's bounds for outliers: `whis` interquartile ranges beyond the two quartiles."""
    if whis < 0:
        raise InputError(f"whis must not be negative, but it is {whis!r}.")
    reach = whis * (upper - lower)
    return lower - reach, upper + reach


def for_each_power(p: float | Sequence[float], statistic: Callable[[float], Any]) -> float:
    """The statistic at one power, or an array for a list of them.

    It is typed for one power, because a summary's annotation describes its default output.
    """
    found = np.array([statistic(power) for power in np.ravel(p).tolist()])
    return cast("float", found) if np.ndim(p) else float(found[0])


def sample_skewness(values: Values, method: int = 3, bias: bool = True) -> Any:
    """Skewness of type 1, 2 or 3 in Joanes and Gill (1998). NaN for constant values."""
    n = len(values)
    skew = _standardised_moment(values, 3)
    for _ in range(_corrections(method, bias) * (n > 2)):
        skew = skew * (n * (n - 1)) ** 0.5 / (n - 2)
    return skew * (1 - 1 / n) ** 1.5 if method == 3 else skew


def sample_kurtosis(values: Values, method: int = 3, bias: bool = True) -> Any:
    """Excess kurtosis of type 1, 2 or 3 in Joanes and Gill (1998). NaN for constant values."""
    n = len(values)
    excess = _standardised_moment(values, 4) - 3
    for _ in range(_corrections(method, bias) * (n > 3)):
        excess = ((n + 1) * excess + 6) * (n - 1) / ((n - 2) * (n - 3))
    return (excess + 3) * (1 - 1 / n) ** 2 - 3 if method == 3 else excess


def defined_shape(shape: float) -> float:
    """The skewness or kurtosis of one vector, which must vary."""
    if np.isnan(shape):
        raise Undefined("the values do not vary")
    return float(shape)


def _corrections(method: int, bias: bool) -> int:
    """Type 2 is type 1 corrected for bias, so the two settings ask for the same step."""
    if method not in (1, 2, 3):
        raise InputError(f"method must be 1, 2 or 3, not {method!r}.")
    return (method == 2) + (not bias)


def _standardised_moment(values: Values, order: int) -> Any:
    scaled = deviations(values)
    reach = np.abs(scaled).max(axis=0)
    # Values that differ only in their last bit have no shape to speak of.
    scaled /= np.where(reach > ROUNDING * np.abs(values[0]), reach, np.nan)
    squares = scaled * scaled
    powers = squares * (scaled if order == 3 else squares)
    n = len(values)
    return np.add.reduce(powers) / n / (np.add.reduce(squares) / n) ** (order / 2)
