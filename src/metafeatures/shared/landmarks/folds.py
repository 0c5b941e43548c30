"""The folds that all landmarkers share."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import NamedTuple, TypeVar

import numpy as np

from metafeatures.arrays import Integers
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.kernels import map_threads
from metafeatures.shared.memo import shared

R = TypeVar("R")

MIN_CELLS_FOR_THREADS = 30_000


class Folds(NamedTuple):
    """A dataset cut into folds. It is hashable, so shared computations can take it."""

    data: Dataset
    n_folds: int
    shuffled: bool

    @property
    def of_row(self) -> Integers:
        """The fold in which each row is held out."""
        return _assign(self.data, self.n_folds, self.shuffled)

    def map(self, function: Callable[[int], R]) -> list[R]:
        """`function` of each fold's number, on threads if the table is large enough to gain."""
        if self.data.numeric.size < MIN_CELLS_FOR_THREADS:
            return [function(fold) for fold in range(self.n_folds)]
        return map_threads(self.data, function, range(self.n_folds))


def make_folds(data: Dataset, n_folds: int, shuffled: bool, share: float) -> Folds:
    """Folds of a random `share` of the rows: stratified, or for regression in blocks."""
    if not (isinstance(n_folds, Integral) and n_folds >= 2):
        raise InputError(f"num_cv_folds must be a whole number from 2, not {n_folds!r}.")
    if not (isinstance(share, Real) and 0.5 <= share <= 1):
        raise InputError(f"lm_sample_frac must be from 0.5 to 1, not {share!r}.")
    if (n_rows := int(share * data.n_rows)) < n_folds:
        raise Undefined(f"there are fewer rows than the {n_folds} folds")
    data = _subsample(data, n_rows) if share < 1 else data
    _assign(data, n_folds, bool(shuffled))
    return Folds(data, n_folds, bool(shuffled))


@shared
def strata(data: Dataset) -> Integers:
    """Each row's class. A regression has one stratum."""
    if data.task == "classification":
        return data.target.astype(np.int64)
    return np.zeros(len(data.target), np.int64)


@shared
def _subsample(data: Dataset, n_rows: int) -> Dataset:
    return data.take(np.random.RandomState(data.seed).choice(data.n_rows, n_rows, replace=False))


@shared
def _assign(data: Dataset, n_folds: int, shuffled: bool) -> Integers:
    """The folds of scikit-learn's `StratifiedKFold`.

    Classes, in order of first appearance, deal their places to the folds like cards. The rows of
    each class then take its places in order of fold.
    """
    sizes = np.bincount(strata(data))
    if sizes.max() < n_folds:
        raise Undefined(f"every class has fewer rows than the {n_folds} folds")
    by_class = strata(data).argsort(kind="stable")
    starts = sizes.cumsum() - sizes
    rng = np.random.RandomState(data.seed) if shuffled else None
    of_row = np.empty(data.n_rows, np.int64)
    dealt = 0
    for k in by_class[starts].argsort():
        places = np.sort(np.arange(dealt, dealt + sizes[k]) % n_folds)
        if rng is not None:
            rng.shuffle(places)
        of_row[by_class[starts[k] : starts[k] + sizes[k]]] = places
        dealt += sizes[k]
    return of_row
