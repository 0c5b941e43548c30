"""Sums over each row's surroundings, with weights that fall as distance grows."""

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
    space, labels = unit_space(data, metric), row_labels(data)
    n_columns = data.numeric.shape[1]
    settings = float(smooth_alpha), float(minimum), math.sqrt(n_columns)
    # The weight at each whole distance. No metric exceeds the number of columns.
    steps = 0.5 ** (float(stepped_alpha) * np.maximum(1, np.arange(n_columns + 2)))

    def add_up(blocks: list[Integers]) -> Matrix:
        sums, weights = np.zeros((5, data.n_rows)), np.empty((2, data.n_rows))
        for rows in blocks:
            distances = space.distances(rows, int(rows[-1]) + 1)
            _add_pairs(distances, rows, labels, settings, steps, weights, sums)
        return sums

    tasks = split_rows(np.arange(data.n_rows), data.n_rows)
    return ConceptSums(*np.sum(map_threads(data, add_up, tasks), axis=0))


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
    labels: Integers,
    settings: tuple[float, float, float],
    steps: Vector,
    weights: Matrix,
    sums: Matrix,
) -> None:
    """Add each pair of a row and an earlier row to the sums of both."""
    smooth_alpha, minimum, diagonal = settings
    for i in range(len(rows)):
        row = rows[i]
        label = labels[row]
        for j in range(row):
            distance = distances[i, j]
            room = diagonal - distance
            weights[0, j] = _exp2(-smooth_alpha * distance / (room if room > 0 else minimum))
            weights[1, j] = np.ceil(distance)

        smooth = smooth_enemies = smooth_distance = stepped = stepped_enemies = 0.0
        for j in range(row):
            w, is_enemy = weights[0, j], np.float64(labels[j] != label)
            weights[1, j] = v = steps[np.uint32(weights[1, j])]
            smooth += w
            smooth_enemies += w * is_enemy
            smooth_distance += w * distances[i, j]
            stepped += v
            stepped_enemies += v * is_enemy
        own = smooth, smooth_enemies, smooth_distance, stepped, stepped_enemies
        for kind in range(5):
            sums[kind, row] += own[kind]

        # Kept apart from the running totals above, which cannot be vectorised.
        for j in range(row):
            w, v, is_enemy = weights[0, j], weights[1, j], np.float64(labels[j] != label)
            sums[0, j] += w
            sums[1, j] += w * is_enemy
            sums[2, j] += w * distances[i, j]
            sums[3, j] += v
            sums[4, j] += v * is_enemy
