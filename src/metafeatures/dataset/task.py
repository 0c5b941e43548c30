"""Tell whether a numeric target holds class labels or a quantity."""

from collections.abc import Iterator

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset.columns import Table
from metafeatures.limits import MAX_CLASSES

ALWAYS_LABELS, NUMBERED_LABELS = 5, 10
"""So few values fit a trend by chance, as the three species of iris do."""
FEW_LABELS, MANY_LABELS = 20, 50
ROWS_PER_CLASS = 4
MAX_LEVELS = 100


def is_quantity(numbers: Vector, table: Table) -> bool:
    """Whether the order of the target's values means something.

    Fractions are a quantity, and a few whole numbers are labels. Otherwise the predictors decide:
    rows of neighbouring values are alike under a quantity, and no more alike than any others under
    labels. If they say nothing, labels are numbers that count their classes off.
    """
    values, counts = np.unique(numbers, return_counts=True)
    n_values, n_rows = len(values), len(numbers)
    if n_values <= 2:
        return False
    if (values != np.round(values)).any() or n_values > MAX_CLASSES:
        return True
    if n_values <= ALWAYS_LABELS:
        return False
    if n_values > n_rows // 2:
        return True
    skips_few = values[-1] - values[0] < 1.5 * n_values
    if skips_few and n_values <= NUMBERED_LABELS:
        return False

    numbered = skips_few and (n_values <= FEW_LABELS or values[0] in (0, 1))
    recur = np.median(counts) >= ROWS_PER_CLASS
    if recur or numbered:
        share = _trend_share(values.searchsorted(numbers), counts, table)
        if share is not None:
            return share > (0.5 if numbered else 0.15)
    if not numbered:
        return n_values > NUMBERED_LABELS
    return n_values > FEW_LABELS and (n_values > MANY_LABELS or counts.min() == 1)


def _trend_share(groups: Integers, counts: Integers, table: Table) -> float | None:
    """How much of the differences between the groups' mean rows follows a smooth trend.

    It is about 1 for a quantity and 0 for labels, and None if the groups differ only by chance.
    """
    n_groups, n_rows = len(counts), len(groups)
    degree = min(3, (n_groups - 1) // 3)
    # Weights are capped, or a curve through a few large classes would pass for a trend.
    roots = np.sqrt(np.minimum(counts, np.median(counts)))
    basis = np.linalg.qr(
        roots[:, None] * np.vander(np.linspace(-1, 1, n_groups), degree + 1, True)
    )[0]
    trend = rest = within = 0.0
    for means in _standardised_means(groups, counts, table):
        weighted = roots[:, None] * means
        fitted = basis.T @ weighted
        trend += (fitted[1:] ** 2).sum()
        rest += ((weighted - basis @ fitted) ** 2).sum()
        within += max(float(n_rows - counts @ (means**2).sum(axis=1)), 1e-9) / (n_rows - n_groups)
    noise = within * roots**2 / counts
    trend_noise = noise @ (basis[:, 1:] ** 2).sum(axis=1)
    rest_noise = noise @ (1 - (basis**2).sum(axis=1))
    if not (
        _exceeds(trend, trend_noise, degree) or _exceeds(rest, rest_noise, n_groups - degree - 1)
    ):
        return None
    trend, rest = max(trend - trend_noise, 0), max(rest - rest_noise, 0)
    chance = degree / (n_groups - 1)
    return float((trend / (trend + rest) - chance) / (1 - chance))


def _exceeds(squares: float, expected: float, degrees_of_freedom: int) -> bool:
    """By four standard deviations, even if all the columns were one."""
    return bool(squares > expected * (1 + 4 * np.sqrt(2 / degrees_of_freedom)))


def _standardised_means(groups: Integers, counts: Integers, table: Table) -> Iterator[Matrix]:
    """For each column that varies, each group's mean, or its shares of the levels.

    They are centred, and scaled so that the column has a variance of 1 in all.
    """
    for column in table.numbers.T:
        known = ~np.isnan(column)
        if known.any() and (span := np.ptp(column[known])) > 0:
            centred = np.where(known, column - column[known].mean(), 0) / span
            yield (np.bincount(groups, centred) / counts / centred.std())[:, None]
    for codes, levels in zip(table.codes.T, table.levels, strict=True):
        if 1 < len(levels) <= MAX_LEVELS:
            width = len(levels) + 1
            cells = np.bincount(groups * width + codes + 1, minlength=len(counts) * width)
            shares = np.bincount(codes + 1) / len(codes)
            yield (cells.reshape(-1, width) / counts[:, None] - shares) / np.sqrt(
                1 - shares @ shares
            )
