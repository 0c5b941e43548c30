"""Formulas that measures and summaries share."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix, Vector, sorted_quantiles
from metafeatures.errors import InputError, Undefined

Values: TypeAlias = NDArray[np.float64]
"""Finite numbers, at least one in each column."""

QUARTILE_SHARES = np.linspace(0, 1, 5)
ROUNDING = np.finfo(np.float64).eps
TIE_TOLERANCE = 1e-9
"""Numbers that differ by under this share are equal, but for rounding."""
MIDPOINT_TOLERANCE = 1e-6
"""The same for the differences between values, which keep fewer digits."""


class Quartiles(NamedTuple):
    """A five-number summary, with linearly interpolated quartiles."""

    minimum: Vector
    lower: Vector
    median: Vector
    upper: Vector
    maximum: Vector

    def fences(self, whis: float = 1.5) -> tuple[Vector, Vector]:
        """Tukey's bounds for outliers: `whis` interquartile ranges beyond the two quartiles."""
        if whis < 0:
            raise InputError(f"whis must not be negative, but it is {whis!r}.")
        # A value on a fence is inside it, whichever way its units make it round.
        reach = whis * (self.upper - self.lower) * (1 + TIE_TOLERANCE)
        return self.lower - reach, self.upper + reach


class Moments(NamedTuple):
    """The shape of a distribution, from its central moments m2, m3 and m4; NaN for a constant."""

    n: Vector
    g1: Vector
    """m3 / m2^1.5."""
    g2: Vector
    """m4 / m2^2 - 3."""

    def skewness(self, method: int = 3, bias: bool = True) -> Vector:
        """Skewness of type 1, 2 or 3 in Joanes and Gill (1998)."""
        n, skew = self.n, self.g1
        for _ in range(_corrections(method, bias)):
            skew = np.where(n > 2, ratio(skew * (n * (n - 1)) ** 0.5, n - 2), skew)
        return skew * (1 - 1 / n) ** 1.5 if method == 3 else skew

    def kurtosis(self, method: int = 3, bias: bool = True) -> Vector:
        """Excess kurtosis of type 1, 2 or 3 in Joanes and Gill (1998)."""
        n, excess = self.n, self.g2
        for _ in range(_corrections(method, bias)):
            corrected = ratio(((n + 1) * excess + 6) * (n - 1), (n - 2) * (n - 3))
            excess = np.where(n > 3, corrected, excess)
        return (excess + 3) * (1 - 1 / n) ** 2 - 3 if method == 3 else excess


def deviations(values: Values) -> Values:
    """Values less their mean: exact zeros if they are constant, and accurate at any offset."""
    shifted: Values = values - values[0]
    shifted -= np.add.reduce(shifted) / len(values)
    return shifted


def variance(values: Vector, ddof: int = 1) -> float:
    """The variance of a vector, with divisor n - `ddof`."""
    if len(values) <= ddof:
        raise Undefined(f"a spread needs at least {ddof + 1} values")
    squares = deviations(values)
    squares *= squares
    return float(np.add.reduce(squares)) / (len(values) - ddof)


def quartiles(values: Vector) -> Quartiles:
    """The minimum, the three quartiles and the maximum of a vector."""
    return Quartiles(*sorted_quartiles(np.sort(values)[:, None])[:, 0])


def sorted_quartiles(ordered: Matrix) -> Matrix:
    """The five fields of `Quartiles`, a row each, for sorted columns."""
    return sorted_quantiles(ordered, np.array([len(ordered)]), QUARTILE_SHARES)


def sample_skewness(values: Vector, method: int = 3, bias: bool = True) -> float:
    """The skewness of a vector, as `Moments.skewness` defines it; undefined if it is constant."""
    return _defined(moments(values).skewness(method, bias))


def sample_kurtosis(values: Vector, method: int = 3, bias: bool = True) -> float:
    """The kurtosis of a vector, as `Moments.kurtosis` defines it; undefined if it is constant."""
    return _defined(moments(values).kurtosis(method, bias))


def moments(values: Values) -> Moments:
    """The moments of a vector, or of each column of a matrix."""
    n, scaled = len(values), deviations(values)
    reach = np.abs(scaled).max(axis=0)
    # Values that differ only in their last bit have no shape to speak of.
    scaled /= np.where(reach > ROUNDING * np.abs(values[0]), reach, np.nan)
    squares = scaled * scaled
    m2, m3, m4 = (np.add.reduce(power) / n for power in (squares, squares * scaled, squares**2))
    return Moments(np.full(np.shape(m2), float(n)), m3 / m2**1.5, m4 / m2**2 - 3)


def rounding_noise(ordered: Values) -> Any:
    """For a sorted vector or sorted columns, the distance under which two values are the same.

    It scales with the bulk of the values, so neither units, nor origins, nor outliers move it.
    """
    tenth = len(ordered) // 10
    return 1e-12 * ordered[-1 - tenth] - 1e-12 * ordered[tenth]


def distinct_runs(ordered: Vector) -> Integers:
    """Number a sorted vector's values from 0, with one number for those that rounding split."""
    runs = np.zeros(len(ordered), np.intp)
    np.cumsum(ordered[1:] - ordered[:-1] > rounding_noise(ordered), out=runs[1:])
    return runs


def dense_ranks(values: Vector) -> Integers:
    """Each value's rank from 0 among the distinct values. Those that only rounding split tie."""
    order, ranks = values.argsort(), np.empty(len(values), np.intp)
    ranks[order] = distinct_runs(values[order])
    return ranks


def ratio(numerator: NDArray[Any], denominator: NDArray[Any]) -> Vector:
    """The quotients, with NaN where the denominator is not positive."""
    return np.asarray(numerator / np.where(denominator > 0, denominator, np.nan))


def _defined(shape: Vector) -> float:
    if np.isnan(shape):
        raise Undefined("the values do not vary")
    return float(shape)


def _corrections(method: int, bias: bool) -> int:
    """Type 2 is type 1 corrected for bias, so the two settings ask for the same step."""
    if method not in (1, 2, 3):
        raise InputError(f"method must be 1, 2 or 3, not {method!r}.")
    return (method == 2) + (not bias)
