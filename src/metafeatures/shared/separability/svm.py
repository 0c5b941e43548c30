"""A linear support vector machine for each pair of classes.

It is fitted by dual coordinate descent with shrinking (Hsieh et al., 2008). The loose tolerance
makes the result depend on the order of the updates, so that order is drawn as in scikit-learn's
`LinearSVC(loss="hinge", C=2, tol=0.01, random_state=seed)`, whose decision values it gives.
"""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy import uint64
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.shared.classes import class_counts, class_rows
from metafeatures.shared.grouping import class_pairs, rows_by_class
from metafeatures.shared.kernels import kernel, map_threads, subroutine
from metafeatures.shared.memo import shared
from metafeatures.shared.twister import LOW_BITS, STATE_SIZE, draw_below, draw_word, seed_state

PENALTY = 2.0
TOLERANCE = 0.01
NEGLIGIBLE_GRADIENT = 1e-12
CELLS_PER_TASK = 10_000
MAX_TASKS = 256
SPARSE_SHARE, MIN_SPARSE_COLUMNS = 1 / 8, 100


class PairDecisions(NamedTuple):
    """Pair after pair of classes, the rows of its first class and then those of its second."""

    values: Vector
    """The decision value of each. A positive one predicts the first class."""
    is_first: Mask
    sizes: Integers
    """Pairs x 2: the rows in each class."""

    def mean(self, per_row: NDArray[Any]) -> Vector:
        """The mean over each pair's rows."""
        n_rows = self.sizes.sum(axis=1)
        return np.asarray(np.add.reduceat(per_row, n_rows.cumsum() - n_rows, dtype=float) / n_rows)


class _Settings(NamedTuple):
    max_iter: int
    seed: int
    min_sparse_columns: int
    rounds: bool
    """Whether standardised cells are rounded to single precision. The descent magnifies their
    last bits, which depend on the columns' units."""


class _Problem(NamedTuple):
    """A pair's standardised rows, each times its class's sign."""

    signs: Vector
    dense: Matrix
    """With a 1 for the intercept, and zeros up to a multiple of four columns."""
    base: Vector
    """For the columns that were mostly 0, what a 0 became. A row is this, plus a few cells."""
    starts: Integers
    columns: Integers
    cells: Vector
    """Row after row, from `starts`."""


@shared
def svm_decisions(data: Dataset, max_iter: float = 100_000) -> PairDecisions:
    """The decision values of a linear SVM for each pair of classes, on its own training rows.

    The SVM has hinge loss and C = 2. Columns are standardised within the pair.
    """
    if not (isinstance(max_iter, Real) and 1 <= max_iter < math.inf):
        raise InputError(f"max_iter must be a number from 1, not {max_iter!r}.")
    pairs = np.column_stack(class_pairs(data))
    rows, bounds, sizes = rows_by_class(data), class_rows(data)[1], class_counts(data)[pairs]
    stops = sizes.sum(axis=1).cumsum()
    values = np.empty(stops[-1])
    settings = _Settings(int(max_iter), data.seed, MIN_SPARSE_COLUMNS, not data.keep_order)
    n_tasks = min(MAX_TASKS, 1 + len(values) * rows.shape[1] // CELLS_PER_TASK)
    step = -(-len(pairs) // n_tasks)

    def fit(first: int) -> None:
        part = slice(first, first + step)
        _fit_pairs(rows, bounds, pairs[part], stops[part], settings, values)

    map_threads(data, fit, range(0, len(pairs), step))
    return PairDecisions(values, np.tile([True, False], len(sizes)).repeat(sizes.ravel()), sizes)


@kernel
def _fit_pairs(
    rows: Matrix,
    bounds: Integers,
    pairs: Integers,
    stops: Integers,
    settings: _Settings,
    values: Vector,
) -> None:
    state = np.empty(STATE_SIZE, np.int64)
    seed_state(state, settings.seed)
    seed = draw_below(state, 2**31 - 1)
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        negative = rows[bounds[second] : bounds[second + 1]]
        problem = _standardise(negative, rows[bounds[first] : bounds[first + 1]], settings)
        seed_state(state, seed)
        margins = _descend(problem, settings.max_iter, state)
        for i in range(len(margins)):  # The first class's rows go back in front.
            place = stops[pair] - len(negative) + i - (len(margins) if i >= len(negative) else 0)
            values[place] = problem.signs[i] * margins[i]


@kernel
def _standardise(negative: Matrix, positive: Matrix, settings: _Settings) -> _Problem:
    n_rows, n_columns = len(negative) + len(positive), negative.shape[1]
    origin, means, scales = negative[0], np.zeros(n_columns), np.zeros(n_columns)
    n_nonzero = np.zeros(n_columns, np.int64)
    for rows in (negative, positive):
        for i in range(len(rows)):
            for c in range(n_columns):
                means[c] += rows[i, c] - origin[c]
                n_nonzero[c] += rows[i, c] != 0
    for c in range(n_columns):
        means[c] /= n_rows
    for rows in (negative, positive):
        for i in range(len(rows)):
            for c in range(n_columns):
                deviation = rows[i, c] - origin[c] - means[c]
                scales[c] += deviation * deviation
    n_sparse = n_cells = 0
    for c in range(n_columns):
        scales[c] = math.sqrt(scales[c] / n_rows) if scales[c] > 0 else 1.0
        if n_nonzero[c] <= SPARSE_SHARE * n_rows:
            n_sparse, n_cells = n_sparse + 1, n_cells + n_nonzero[c]
    most_nonzero = SPARSE_SHARE * n_rows
    if n_sparse < settings.min_sparse_columns:  # Too few to gain.
        n_sparse, n_cells, most_nonzero = 0, 0, -1.0

    signs, dense = np.zeros(n_rows), np.zeros((n_rows, (n_columns - n_sparse + 4) // 4 * 4))
    base, starts = np.zeros(n_sparse), np.zeros(n_rows + 1, np.int64)
    columns, cells, n_cells = np.zeros(n_cells, np.int64), np.zeros(n_cells), 0
    for i in range(n_rows):
        row = negative[i] if i < len(negative) else positive[i - len(negative)]
        signs[i] = -1.0 if i < len(negative) else 1.0
        n_dense = 0
        for c in range(n_columns):
            score = (row[c] - origin[c] - means[c]) / scales[c]
            score = np.float64(np.float32(score)) if settings.rounds else score
            if n_nonzero[c] > most_nonzero:
                dense[i, n_dense] = signs[i] * score
                n_dense += 1
            elif row[c] == 0:
                base[c - n_dense] = score
            else:
                columns[n_cells], cells[n_cells] = c - n_dense, score
                n_cells += 1
        dense[i, n_dense], starts[i + 1] = signs[i], n_cells
    for i in range(n_rows):
        for entry in range(starts[i], starts[i + 1]):
            cells[entry] = signs[i] * (cells[entry] - base[columns[entry]])
    return _Problem(signs, dense, base, starts, columns, cells)


@kernel
def _descend(problem: _Problem, max_iter: int, state: Integers) -> Vector:
    """Each row's margin: its decision value times its sign.

    The sparse columns' weights are `own` + `share` * base. Times the base, they give `along`.
    """
    signs, dense, base, starts, columns, cells = problem
    n_rows = len(signs)
    weights, own, alphas = np.zeros(dense.shape[1]), np.zeros(len(base)), np.zeros(n_rows)
    order, norms, overlaps = np.zeros(n_rows, np.int64), np.zeros(n_rows), np.zeros(n_rows)
    base_square = share = along = 0.0
    for value in base:
        base_square += value * value
    for i in range(n_rows):
        order[i], norms[i] = i, _dot(dense[i], dense[i]) + base_square
        for entry in range(starts[i], starts[i + 1]):
            overlaps[i] += cells[entry] * base[columns[entry]]
            norms[i] += cells[entry] * cells[entry]
        norms[i] += 2 * signs[i] * overlaps[i]

    n_active, ceiling, floor = n_rows, math.inf, -math.inf
    for _ in range(max_iter):
        _shuffle(order, n_active, state)
        highest, lowest, place = -math.inf, math.inf, 0
        while place < n_active:
            row = uint64(order[place])
            entries = range(uint64(starts[row]), uint64(starts[row + uint64(1)]))
            margin = signs[row] * along + overlaps[row] * share
            for entry in entries:
                margin += own[uint64(columns[entry])] * cells[entry]
            gradient, alpha = _dot(weights, dense[row]) + margin - 1, alphas[row]
            at_zero, at_penalty = alpha == 0, alpha == PENALTY
            if (at_zero & (gradient > ceiling)) | (at_penalty & (gradient < floor)):
                n_active -= 1
                order[place], order[n_active] = order[n_active], order[place]
                continue
            place += 1
            is_blocked = (at_zero & (gradient > 0)) | (at_penalty & (gradient < 0))
            projected = 0.0 if is_blocked else gradient
            highest, lowest = max(highest, projected), min(lowest, projected)
            if abs(projected) > NEGLIGIBLE_GRADIENT:
                alphas[row] = min(max(alpha - gradient / norms[row], 0.0), PENALTY)
                step = alphas[row] - alpha
                for c in range(len(weights)):
                    weights[c] += step * dense[row, c]
                for entry in entries:
                    own[uint64(columns[entry])] += step * cells[entry]
                share += step * signs[row]
                along += step * (signs[row] * base_square + overlaps[row])

        if highest - lowest > TOLERANCE:
            ceiling = highest if highest > 0 else math.inf
            floor = lowest if lowest < 0 else -math.inf
        elif n_active < n_rows:
            n_active, ceiling, floor = n_rows, math.inf, -math.inf
        else:
            break

    margins = np.zeros(n_rows)
    for i in range(n_rows):
        margins[i] = _dot(weights, dense[i]) + signs[i] * along + overlaps[i] * share
        for entry in range(starts[i], starts[i + 1]):
            margins[i] += own[columns[entry]] * cells[entry]
    return margins


@subroutine
def _dot(first: Vector, second: Vector) -> float:
    """In four running totals, which fit one vector register and add alike on any processor."""
    w = x = y = z = 0.0
    for quad in range(len(first) // 4):
        c = 4 * quad
        w += first[c] * second[c]
        x += first[c + 1] * second[c + 1]
        y += first[c + 2] * second[c + 2]
        z += first[c + 3] * second[c + 3]
    return (w + x) + (y + z)


@subroutine
def _shuffle(order: Integers, n_active: int, state: Integers) -> None:
    """Shuffle the first `n_active`, with unbiased draws by Lemire's method."""
    place = 0
    while place < n_active:
        choices = n_active - place
        product = draw_word(state) * choices
        if product & LOW_BITS >= choices or product & LOW_BITS >= (LOW_BITS + 1) % choices:
            other = uint64(place + (product >> 32))
            order[place], order[other] = order[other], order[place]
            place += 1
