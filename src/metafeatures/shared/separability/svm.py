"""A linear support vector machine for each pair of classes.

It is fitted by dual coordinate descent with shrinking (Hsieh et al., 2008). The loose tolerance
makes the result depend on the order of the updates, so that order is drawn as in scikit-learn's
`LinearSVC(loss="hinge", C=2, tol=0.01, random_state=seed)`, whose decision values it gives.
"""

import math
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.shared.classes import class_counts
from metafeatures.shared.grouping import class_blocks, class_pairs
from metafeatures.shared.interpolation import reseeded
from metafeatures.shared.kernels import kernel, map_threads
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import deviations

PENALTY = 2.0
TOLERANCE = 0.01
NEGLIGIBLE_GRADIENT = 1e-12
STATE_SIZE = 624
"""The words in a Mersenne Twister's state."""
LOW_BITS = 0xFFFFFFFF
THREADED_CELLS = 5_000
SPARSE_SHARE, MIN_SPARSE_COLUMNS = 1 / 8, 100


class Sparse(NamedTuple):
    """Standardised columns that were mostly 0. A row is its sign times `base`, plus a few cells."""

    starts: Integers
    columns: Integers
    cells: Vector
    """Row after row, from `starts`."""
    signs: Vector
    overlaps: Vector
    """Each row's cells times the base."""
    base_square: float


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


@shared
def svm_decisions(data: Dataset, max_iter: float = 100_000) -> PairDecisions:
    """The decision values of a linear SVM for each pair of classes, on its own training rows.

    The SVM has hinge loss and C = 2. Columns are standardised within the pair.
    """
    if not (isinstance(max_iter, Real) and 1 <= max_iter < math.inf):
        raise InputError(f"max_iter must be a number from 1, not {max_iter!r}.")
    first, second = class_pairs(data)
    blocks = class_blocks(data)
    generator = reseeded(data, reseeded(data, data.seed).randint(np.iinfo(np.int32).max))
    state = np.array(generator.get_state(legacy=False)["state"]["key"], np.int64)

    def fit(pair: int) -> tuple[Vector, Vector]:
        return _fit(blocks[first[pair]], blocks[second[pair]], int(max_iter), state.copy())

    if data.numeric.size < THREADED_CELLS * len(blocks):
        fits = list(map(fit, range(len(first))))
    else:
        fits = map_threads(data, fit, range(len(first)))
    sizes = class_counts(data)[np.column_stack([first, second])]
    is_first = np.tile([True, False], len(sizes)).repeat(sizes.ravel())
    return PairDecisions(np.concatenate([side for fit in fits for side in fit]), is_first, sizes)


def _fit(
    positive: Matrix, negative: Matrix, max_iter: int, state: Integers
) -> tuple[Vector, Vector]:
    rows = np.concatenate([negative, positive])
    centred, signs = deviations(rows), np.ones(len(rows))
    signs[: len(negative)] = -1
    scales = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(rows))
    scales[scales == 0] = 1
    centred /= scales
    sparse, is_sparse = _sparse_part(rows, scales, signs)
    dense, rest = centred[:, ~is_sparse], centred[:, is_sparse]
    # Each row gets a 1 for the intercept, zeros up to a multiple of four, and its class's sign.
    signed = np.zeros((len(rows), (dense.shape[1] + 4) // 4 * 4))
    signed[:, : dense.shape[1]], signed[:, dense.shape[1]] = dense, 1
    signed[: len(negative)] *= -1
    norms = np.einsum("ij,ij->i", signed, signed) + np.einsum("ij,ij->i", rest, rest)
    alphas, weights = np.zeros(len(rows)), np.zeros(signed.shape[1])
    work = np.arange(len(rows)), np.zeros(rest.shape[1])
    _descend(signed, *sparse, norms, max_iter, state, *work, alphas, weights)
    decisions = signs * (signed @ weights) + rest @ (signs * alphas @ rest)
    return decisions[len(negative) :], decisions[: len(negative)]


def _sparse_part(rows: Matrix, scales: Vector, signs: Vector) -> tuple[Sparse, Mask]:
    """The columns of rare levels, if there are enough to gain; and which columns those are."""
    is_sparse = np.zeros(rows.shape[1], bool)
    if rows.shape[1] >= MIN_SPARSE_COLUMNS:
        is_sparse = np.count_nonzero(rows, axis=0) <= SPARSE_SHARE * len(rows)
        is_sparse &= is_sparse.sum() >= MIN_SPARSE_COLUMNS
    scaled = rows[:, is_sparse] / scales[is_sparse]
    base = scaled.sum(axis=0) / -len(rows)
    owners, columns = scaled.nonzero()
    starts = owners.searchsorted(np.arange(len(rows) + 1))
    cells = scaled[owners, columns] * signs[owners]
    overlaps = scaled @ base * signs
    return Sparse(starts, columns.astype(np.uint32), cells, signs, overlaps, base @ base), is_sparse


@kernel
def _descend(
    signed: Matrix,
    starts: Integers,
    columns: Integers,
    cells: Vector,
    signs: Vector,
    overlaps: Vector,
    base_square: float,
    norms: Vector,
    max_iter: int,
    state: Integers,
    order: Integers,
    own: Vector,
    alphas: Vector,
    weights: Vector,
) -> None:
    """The sparse columns' weights are `own` + `share` * base. Times the base, they give `along`."""
    share = along = 0.0
    n_active, used = len(order), STATE_SIZE
    ceiling, floor = math.inf, -math.inf
    for _ in range(max_iter):
        # Shuffle the active rows, with unbiased draws by Lemire's method.
        place = 0
        while place < n_active:
            if used == STATE_SIZE:
                _twist(state)
                used = 0
            word, choices = state[used], n_active - place
            used += 1
            word ^= word >> 11
            word ^= (word << 7) & 0x9D2C5680
            word ^= (word << 15) & 0xEFC60000
            product = (word ^ (word >> 18)) * choices
            if product & LOW_BITS >= choices or product & LOW_BITS >= (LOW_BITS + 1) % choices:
                other = np.uint64(place + (product >> 32))
                order[place], order[other] = order[other], order[place]
                place += 1

        highest, lowest, place = -math.inf, math.inf, 0
        while place < n_active:
            row = np.uint64(order[place])
            entries = range(np.uint64(starts[row]), np.uint64(starts[row + np.uint64(1)]))
            margin = signs[row] * along + overlaps[row] * share
            for entry in entries:
                margin += own[columns[entry]] * cells[entry]
            w = x = y = z = 0.0
            for quad in range(len(weights) // 4):
                c = 4 * quad
                w += weights[c] * signed[row, c]
                x += weights[c + 1] * signed[row, c + 1]
                y += weights[c + 2] * signed[row, c + 2]
                z += weights[c + 3] * signed[row, c + 3]
            gradient, alpha = (w + x) + (y + z) + margin - 1, alphas[row]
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
                    weights[c] += step * signed[row, c]
                for entry in entries:
                    own[columns[entry]] += step * cells[entry]
                share += step * signs[row]
                along += step * (signs[row] * base_square + overlaps[row])

        if highest - lowest > TOLERANCE:
            ceiling = highest if highest > 0 else math.inf
            floor = lowest if lowest < 0 else -math.inf
        elif n_active < len(order):
            n_active, ceiling, floor = len(order), math.inf, -math.inf
        else:
            return


@kernel
def _twist(state: Integers) -> None:
    """Advance a Mersenne Twister (Matsumoto and Nishimura, 1998) by a whole state."""
    for i in range(STATE_SIZE):
        following = i + 1 if i + 1 < STATE_SIZE else 0
        distant = i + 397 if i + 397 < STATE_SIZE else i + 397 - STATE_SIZE
        joined = (state[i] & 0x80000000) | (state[following] & 0x7FFFFFFF)
        state[i] = state[distant] ^ (joined >> 1) ^ ((joined & 1) * 0x9908B0DF)
