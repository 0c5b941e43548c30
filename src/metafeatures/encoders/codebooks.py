"""The encoders. Fitting one to a column gives a codebook: a row of numbers for each level.

Each is a few sums over the levels, and a trial fits hundreds. They give the numbers of scikit-learn
and category_encoders, whose checks of a table take far longer than those sums.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.encoders.names import BOTH

MAX_ONE_HOT_WIDTH = 100
MAX_INDICATOR_CELLS, MIN_INDICATORS = 25_000_000, 16
_CROSS_FITS = 5


class TrainingTarget:
    """The training rows' target, as the encoders of all a table's columns read it.

    Rows with the same number in ``copies`` are copies of one row. No encoder shows a row the
    target of its copies, which is its own.
    """

    def __init__(
        self,
        y: ArrayLike,
        task: str = "classification",
        copies: Integers | None = None,
        seed: int = 0,
    ) -> None:
        self._y, self._task, self._copies, self._seed = np.asarray(y), task, copies, seed

    @cached_property
    def columns(self) -> dict[str, Vector]:
        """By suffix: a number, the second of two classes, or an indicator of each of more."""
        if self._task == "regression":
            return {"": self._values - self._values.mean()}
        classes = pd.factorize(self._y, sort=True)[1]
        if len(classes) <= 2:
            return {"": self._values}
        return {f"_{label}": 1.0 * (self._values == code) for code, label in enumerate(classes)}

    @cached_property
    def turns(self) -> Integers:
        """Each row's place in a shuffled order, which it shares with its copies."""
        groups = np.arange(len(self._y)) if self._copies is None else pd.factorize(self._copies)[0]
        # A stream of its own: the levels of a generated table may come from the seed's first one.
        rng = np.random.default_rng(self._seed).spawn(1)[0]
        return rng.permutation(groups.max() + 1)[groups]

    @cached_property
    def folds(self) -> Integers:
        """Each row's fold. Folds are dealt in the order of the target, so their means agree."""
        by_turn = np.empty(self.turns.max() + 1)
        by_turn[self.turns] = self._values
        folds = np.empty(len(by_turn), np.int64)
        folds[np.argsort(by_turn, kind="stable")] = np.arange(len(folds)) % _CROSS_FITS
        return folds[self.turns]

    @cached_property
    def _values(self) -> Vector:
        numbers = self._y if self._task == "regression" else pd.factorize(self._y, sort=True)[0]
        return numbers.astype(float)


@dataclass(frozen=True, eq=False)
class Codebook:
    """``numbers`` has a row for each of ``levels``, then one for any level not seen in training."""

    levels: "pd.Index[Any]"
    numbers: Matrix
    suffixes: list[str]

    def encode(self, column: Any) -> Matrix:
        return self.numbers[self.levels.get_indexer(column)]


class Encoded(NamedTuple):
    """A column's codebook for new rows, and the encoding of its training rows.

    The two differ for the encoders that keep a row's own target out of its encoding.
    """

    codebook: Codebook
    numbers: Matrix
    positions: Integers
    """For each training row, its row of ``numbers``."""

    def training(self, rows: Any = slice(None)) -> Matrix:
        return np.asarray(self.numbers[self.positions[rows]])


def indicators_beside_means(n_rows: int, n_levels: Collection[int]) -> int:
    """How many indicators a column of ``one_hot+target`` gets: fewer, if they would fill memory.

    The levels that are pooled lose little, as they keep their mean targets.

    >>> indicators_beside_means(1000, [5, 900]), indicators_beside_means(1_000_000, [5, 900])
    (100, 20)
    """
    widths = np.arange(MIN_INDICATORS, MAX_ONE_HOT_WIDTH + 1)
    cells = n_rows * np.minimum.outer(widths, np.array(list(n_levels))).sum(axis=1)
    return int(widths[cells <= MAX_INDICATOR_CELLS].max(initial=MIN_INDICATORS))


def encode_column(
    encoder: str, column: Any, target: TrainingTarget, n_beside: int = MAX_ONE_HOT_WIDTH
) -> list[Encoded]:
    """Fit an encoder to a column without missing cells. Only ``one_hot+target`` has two parts.

    Whatever is not 0 or 1 is standardised, like the numeric columns beside it.

    >>> (encoded,) = encode_column("one_hot", pd.Series(list("aabb")), TrainingTarget([0, 0, 1, 1]))
    >>> encoded.codebook.suffixes, encoded.codebook.encode(["b", "new"]).tolist()
    (['a', 'b'], [[0.0, 1.0], [0.0, 0.0]])
    """
    codes, found = pd.factorize(column, sort=True)
    levels = pd.Index(np.asarray(found))
    if encoder != BOTH:
        return [_fit(encoder, codes, levels, target)]
    numbers, suffixes = _one_hot(np.bincount(codes, minlength=len(levels) + 1), levels, n_beside)
    indicators = Encoded(Codebook(levels, numbers, suffixes), numbers, codes)
    return [indicators, _fit("target", codes, levels, target)]


def _fit(encoder: str, codes: Integers, levels: "pd.Index[Any]", target: TrainingTarget) -> Encoded:
    counts = np.bincount(codes, minlength=len(levels) + 1)
    if encoder in _UNSUPERVISED:
        numbers, suffixes = _UNSUPERVISED[encoder](counts, levels)
        training, positions = numbers, codes
    else:
        blocks = [_SUPERVISED[encoder](codes, y, target) for y in target.columns.values()]
        numbers = np.column_stack([block.by_level for block in blocks])
        training = np.column_stack([block.training for block in blocks])
        positions, suffixes = blocks[0].positions, [encoder + end for end in target.columns]
    if encoder not in ("one_hot", "binary", "drop"):
        shares = np.bincount(positions, minlength=len(training)) / len(positions)
        mean = shares @ training
        spread = np.sqrt(shares @ (training - mean) ** 2)
        spread[spread <= 1e-12 * np.abs(mean)] = np.inf
        numbers, training = (numbers - mean) / spread, (training - mean) / spread
    return Encoded(Codebook(levels, numbers, suffixes), training, positions)


def _one_hot(
    counts: Integers, levels: "pd.Index[Any]", width: int = MAX_ONE_HOT_WIDTH
) -> tuple[Matrix, list[str]]:
    kept = np.flatnonzero(counts > 1)
    if len(kept) >= width:
        kept = np.sort(np.argsort(counts, kind="stable")[1 - width :])
    names = [*map(str, levels[kept]), *["<rare>"] * (len(kept) < len(levels))]
    places = np.full(len(counts), len(kept))
    places[kept] = np.arange(len(kept))
    return np.eye(len(kept) + 1, len(names))[places], names


def _ordinal(counts: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    positions = np.arange(len(counts), dtype=float)
    positions[-1] = np.average(positions, weights=counts)
    return positions[:, None], ["ordinal"]


def _binary(counts: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    places = np.arange(len(levels).bit_length())
    positions = np.arange(1, len(counts) + 1) % len(counts)
    bits = positions[:, None] >> places[::-1] & 1
    return bits.astype(float), [f"bit{place}" for place in places]


def _frequency(counts: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    return counts[:, None].astype(float), ["frequency"]


def _drop(counts: Integers, levels: "pd.Index[Any]") -> tuple[Matrix, list[str]]:
    return np.empty((len(counts), 0)), []


class _Block(NamedTuple):
    by_level: Vector
    training: Vector
    positions: Integers


def _sums(cells: Integers, y: Vector, n_cells: int) -> Matrix:
    """The count of each cell's targets, their sum, and their sum of squares."""
    return np.array([np.bincount(cells, weights, n_cells) for weights in (None, y, y * y)], float)


def _smoothed_means(sums: Matrix, y: Vector) -> Vector:
    """Micci-Barreca's (2001) blend of a level's mean and the prior, by their variances."""
    counts, (means, squares) = sums[0], sums[1:] / np.maximum(sums[0], 1)
    between, within = counts * y.var(), np.maximum(squares - means**2, 0)
    trust = between / np.where(between > 0, between + within, 1)
    return np.asarray(trust * means + (1 - trust) * y.mean())


def _weights_of_evidence(sums: Matrix, y: Vector) -> Vector:
    counts, positives, _ = sums
    prior_odds = (y.sum() + 2) / (len(y) - y.sum() + 2)
    return np.where(counts > 1, np.log((positives + 1) / (counts - positives + 1) / prior_odds), 0)


def _cross_fitted(
    statistic: Callable[[Matrix, Vector], Vector],
    codes: Integers,
    y: Vector,
    target: TrainingTarget,
) -> _Block:
    """Encode each fold's rows from the other folds, and new rows from all.

    The folds share one prior: a prior for each would tell a tree which fold, and so which
    targets, a row is from.
    """
    n_levels = codes.max() + 2
    cells = target.folds * n_levels + codes
    by_fold = _sums(cells, y, _CROSS_FITS * n_levels).reshape(3, _CROSS_FITS, n_levels)
    others = ((1 - np.eye(_CROSS_FITS)) @ by_fold).reshape(3, -1)
    return _Block(statistic(by_fold.sum(axis=1), y), statistic(others, y), cells)


def _in_sample_target(codes: Integers, y: Vector, target: TrainingTarget) -> _Block:
    means = _smoothed_means(_sums(codes, y, codes.max() + 2), y)
    return _Block(means, means, codes)


def _catboost(codes: Integers, y: Vector, target: TrainingTarget) -> _Block:
    """Prokhorenkova et al. (2018): each row sees the targets of its level's earlier turns."""
    visits, positions = np.unique(codes * len(y) + target.turns, return_inverse=True)
    by_visit, level = _sums(positions, y, len(visits))[:2], visits // len(y)
    earlier = by_visit.cumsum(axis=1) - by_visit
    n_earlier, sum_earlier = earlier - earlier[:, level.searchsorted(level)]
    counts, totals, _ = _sums(codes, y, codes.max() + 2)
    by_level = np.where(counts > 1, (totals + y.mean()) / (counts + 1), y.mean())
    return _Block(by_level, (sum_earlier + y.mean()) / (n_earlier + 1), positions)


_UNSUPERVISED = {
    "one_hot": _one_hot,
    "binary": _binary,
    "ordinal": _ordinal,
    "frequency": _frequency,
    "drop": _drop,
}
_SUPERVISED: dict[str, Callable[[Integers, Vector, TrainingTarget], _Block]] = {
    "target": partial(_cross_fitted, _smoothed_means),
    "woe": partial(_cross_fitted, _weights_of_evidence),
    "catboost": _catboost,
    "in_sample_target": _in_sample_target,
}
