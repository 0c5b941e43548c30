"""Sums over each row's surroundings, with weights that fall as distance grows."""

import functools
import math
from numbers import Real
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.shared.distances.neighbours import require_two_rows, row_labels
from metafeatures.shared.distances.space import Metric, split_rows, unit_space
from metafeatures.shared.kernels import kernel, map_threads
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import TIE_TOLERANCE

# The Taylor series of 2 ** x, highest term first: good to 1e-14 for x within 0.5 of zero.
SERIES = tuple(math.log(2) ** n / math.factorial(n) for n in range(11, -1, -1))
LEAST_EXPONENT = -1023.0
ROUNDER = 2.0**52 + 1023
"""Adding this to a small number rounds it, and leaves a float's exponent in the low bits."""


class ConceptSums(NamedTuple):
    """Sums over the other rows, for each row. Enemies are the rows of the other classes."""

    smooth: Vector
    """Of 2 ** (-alpha * distance / (sqrt(columns) - distance))."""
    smooth_enemies: Vector
    smooth_distance: Vector
    """Of that weight times the distance."""
    stepped: Vector
    """Of 2 ** (-alpha * max(1, ceil(distance)))."""
    stepped_enemies: Vector


@shared
def concept_sums(
    data: Dataset,
    metric: Metric,
    smooth_alpha: float = 2.0,
    minimum: float = 1e-9,
    stepped_alpha: float = 1.0,
) -> ConceptSums:
    """One pass over each pair of rows, with columns scaled to [0, 1].

    `minimum` stands in for a denominator that is not positive.
    """
    for alpha in (smooth_alpha, stepped_alpha):
        if not (isinstance(alpha, Real) and 0 <= alpha < math.inf):
            raise InputError(f"A concept measure's alpha must be a number from 0, not {alpha!r}.")
    if not (isinstance(minimum, Real) and minimum > 0):
        raise InputError(f"concept_minimum must be a positive number, not {minimum!r}.")
    require_two_rows(data)
    # With rows sorted by class, a row's enemies among the earlier rows come before its friends.
    labels = row_labels(data)
    order = np.argsort(labels, kind="stable")
    class_starts = np.searchsorted(labels[order], labels[order])
    space = unit_space(data, metric).take(order)
    n_columns = data.numeric.shape[1]
    settings = float(smooth_alpha), float(minimum), math.sqrt(n_columns)
    # The weight at each whole distance. No metric exceeds the number of columns.
    steps = 0.5 ** (float(stepped_alpha) * np.maximum(1, np.arange(n_columns + 2)))

    def add_up(blocks: list[Integers]) -> Matrix:
        sums, weights = np.zeros((2, 3, data.n_rows)), np.empty(data.n_rows)
        for rows in blocks:
            distances = space.distances(rows, int(rows[-1]) + 1)
            _add_pairs(distances, rows, class_starts, settings, steps, weights, sums)
        return sums

    parts = map_threads(data, add_up, split_rows(np.arange(data.n_rows), data.n_rows))
    enemies, friends = functools.reduce(np.add, parts)[..., np.argsort(order)]
    smooth, smooth_distance, stepped = enemies + friends
    return ConceptSums(smooth, enemies[0], smooth_distance, stepped, enemies[2])


@kernel
def _exp2(x: float) -> float:
    """2 ** x for x up to 0. Unlike the C library's, it compiles to vector instructions."""
    x = max(x, LEAST_EXPONENT)
    rounded = np.float64(x + ROUNDER)
    rest = x - (rounded - ROUNDER)
    a, b, c, d, e, f, g, h, i, j, k, m = SERIES
    square = rest * rest
    odd = ((((a * square + c) * square + e) * square + g) * square + i) * square + k
    even = ((((b * square + d) * square + f) * square + h) * square + j) * square + m
    return float(np.int64(rounded.view(np.int64) << 52).view(np.float64) * (odd * rest + even))


@kernel
def _add_pairs(
    distances: Matrix,
    rows: Integers,
    class_starts: Integers,
    settings: tuple[float, float, float],
    steps: Vector,
    weights: Vector,
    sums: Matrix,
) -> None:
    """Add each pair of a row and an earlier row to the sums of both, as enemies or as friends."""
    smooth_alpha, minimum, diagonal = settings
    for i in range(len(rows)):
        row = rows[i]
        limits = np.uint64(0), np.uint64(class_starts[row]), np.uint64(row)
        for side in range(2):
            others = range(limits[side], limits[side + 1])
            for j in others:
                distance = distances[i, j]
                room = diagonal - distance
                weights[j] = _exp2(-smooth_alpha * distance / (room if room > 0 else minimum))
                sums[side, 0, j] += weights[j]
                sums[side, 1, j] += weights[j] * distance

            # Running totals cannot be vectorised, so they have a loop of their own.
            smooth = smooth_distance = stepped = 0.0
            for j in others:
                distance = distances[i, j]
                step = steps[np.uint32(np.ceil(distance - TIE_TOLERANCE))]
                sums[side, 2, j] += step
                smooth += weights[j]
                smooth_distance += weights[j] * distance
                stepped += step
            sums[side, 0, row] += smooth
            sums[side, 1, row] += smooth_distance
            sums[side, 2, row] += stepped
