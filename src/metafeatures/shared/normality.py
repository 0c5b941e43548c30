"""Tests of normality. Each gives a p-value for each sorted column, or NaN where it cannot."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from metafeatures.arrays import Matrix, Vector, read_only
from metafeatures.errors import unknown_name
from metafeatures.shared.univariate import deviations

Test = Callable[[Matrix], Vector]

# The polynomials of Royston (1995), Remark AS R94, from the constant term up.
LAST_WEIGHTS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)
SMALL_SAMPLE = 11
SMALL_BOUND = (-2.273, 0.459)
SMALL_MEAN = (0.5440, -0.39978, 0.025054, -0.0006714)
SMALL_LOG_SD = (1.3822, -0.77857, 0.062767, -0.0020322)
LARGE_MEAN = (-1.5861, -0.31082, -0.083751, 0.0038915)
LARGE_LOG_SD = (-0.4803, -0.082676, 0.0030302)


def normality_tests(method: str) -> list[Test]:
    """The test of this name, or every test for `all`."""
    tests: dict[str, Test] = {
        "shapiro-wilk": shapiro_wilk,
        "dagostino-pearson": dagostino_pearson,
        "anderson-darling": anderson_darling,
    }
    if method not in (*tests, "all"):
        raise unknown_name("test of normality", method, [*tests, "all"])
    return [test for name, test in tests.items() if method in (name, "all")]


def shapiro_wilk(ordered: Matrix) -> Vector:
    """The Shapiro-Wilk test, by Royston's approximations. It needs three values."""
    n = len(ordered)
    if n < 3:
        return np.full(ordered.shape[1], np.nan)
    w: Vector = np.minimum((_weights(n) @ _standardise(ordered)) ** 2 / (n - 1), 1)
    if n == 3:
        return np.maximum(6 / np.pi * np.arcsin(np.sqrt(w)) - 2, 0)
    if n <= SMALL_SAMPLE:
        normal = -np.log(_polynomial(SMALL_BOUND, n) - np.log1p(-w))
        mean, log_sd = _polynomial(SMALL_MEAN, n), _polynomial(SMALL_LOG_SD, n)
    else:
        normal = np.log1p(-w)
        mean, log_sd = _polynomial(LARGE_MEAN, math.log(n)), _polynomial(LARGE_LOG_SD, math.log(n))
    scores = (normal - mean) / (math.exp(log_sd) * math.sqrt(2))
    return np.array([math.erfc(score) / 2 for score in scores.tolist()])


def dagostino_pearson(ordered: Matrix) -> Vector:
    """The omnibus test of skewness and kurtosis. It needs eight values."""
    from scipy.stats import normaltest

    p_values = np.full(ordered.shape[1], np.nan)
    varying = ordered[0] < ordered[-1]
    if len(ordered) >= 8 and varying.any():
        p_values[varying] = normaltest(_standardise(ordered[:, varying])).pvalue
    return p_values


def anderson_darling(ordered: Matrix) -> Vector:
    """The Anderson-Darling test, by D'Agostino and Stephens (1986). It needs eight values."""
    from scipy.special import log_ndtr

    n = len(ordered)
    if n < 8:
        return np.full(ordered.shape[1], np.nan)
    scores = _standardise(ordered)
    statistic = -n - np.arange(1, 2 * n, 2) @ (log_ndtr(scores) + log_ndtr(-scores[::-1])) / n
    # The last parabola turns upwards far out in the tail.
    a = np.minimum(statistic * (1 + 0.75 / n + 2.25 / n**2), 150)
    p_values: Vector = np.select(
        [a < 0.2, a < 0.34, a < 0.6],
        [
            1 - np.exp(-13.436 + 101.14 * a - 223.73 * a**2),
            1 - np.exp(-8.318 + 42.796 * a - 59.938 * a**2),
            np.exp(0.9177 - 4.279 * a - 1.38 * a**2),
        ],
        np.exp(1.2937 - 5.709 * a + 0.0186 * a**2),
    )
    return p_values


def _standardise(ordered: Matrix) -> Matrix:
    scores = deviations(ordered)
    scores /= ordered[-1] - ordered[0]  # So that the squares neither overflow nor vanish.
    scores /= np.sqrt(np.einsum("ij,ij->j", scores, scores) / (len(scores) - 1))
    return scores


@lru_cache(maxsize=64)
def _weights(n: int) -> Vector:
    """The unit vector that a sorted normal sample of this size should lie along."""
    shares = (np.arange(n // 2) + 0.625) / (n + 0.25)
    half = -np.array(list(map(NormalDist().inv_cdf, shares.tolist())))
    half /= math.sqrt(2 * half @ half)
    if n > 3:
        ends = 2 if n > 5 else 1
        half[:ends] += [_polynomial(terms, n**-0.5) for terms in LAST_WEIGHTS[:ends]]
        half[ends:] *= math.sqrt((0.5 - half[:ends] @ half[:ends]) / (half[ends:] @ half[ends:]))
    return read_only(np.concatenate([-half, np.zeros(n % 2), half[::-1]]))


def _polynomial(terms: tuple[float, ...], x: float) -> float:
    return sum(term * x**power for power, term in enumerate(terms))
