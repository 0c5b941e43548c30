"""Statistics of columns that are mostly 0, from their other cells alone."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.shared.univariate import QUARTILE_SHARES, Moments, ratio, rounding_noise


class SparseColumns:
    """Each column's cells that are not 0, in ascending order, and how many it has in all."""

    def __init__(self, cells: Vector, sizes: Integers, counts: Integers) -> None:
        """`cells` holds `sizes[j]` for column j, which has `counts[j]` with its zeros."""
        self.sizes, self.counts, self.stops = sizes, counts, sizes.cumsum()
        self.starts = self.stops - sizes
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        self.cells = np.array(cells, np.float64)
        for start, stop in pairwise([0, *self.stops.tolist()]):
            self.cells[start:stop].sort()
        self.n_negative = self._total(self.cells < 0).astype(np.intp)

    def sorted_blocks(self, width: int) -> Iterator[tuple[Integers, Matrix]]:
        """The positions of a few equally long columns at a time, and those columns in full."""
        for count in set(self.counts.tolist()) - {0}:
            alike = np.flatnonzero(self.counts == count)
            for first in range(0, len(alike), width):
                positions = alike[first : first + width]
                block = np.zeros((len(positions), count))
                for line, j in zip(block, positions.tolist(), strict=True):
                    cells, split = self.cells[self.starts[j] : self.stops[j]], self.n_negative[j]
                    line[:split], line[count - len(cells) + split :] = cells[:split], cells[split:]
                yield positions, block.T

    def quartiles(self) -> Matrix:
        """The five fields of `Quartiles`, a row each."""
        places = QUARTILE_SHARES[:, None] * (self.counts - 1)
        low, high = self._at(np.floor(places)), self._at(np.ceil(places))
        return np.asarray(low + (high - low) * (places % 1))

    def variances(self, ddof: int) -> Vector:
        spans, (squares,) = self._power_sums([2])
        return ratio(np.where(spans > 0, squares * spans**2, 0), self.counts - ddof)

    def moments(self) -> Moments:
        m2, m3, m4 = ratio(self._power_sums([2, 3, 4])[1], self.counts)
        return Moments(np.where(self.counts > 0, self.counts, np.nan), m3 / m2**1.5, m4 / m2**2 - 3)

    def distinct_counts(self) -> Vector:
        tenth = self.counts // 10
        noise = rounding_noise(self._at(np.array([tenth, self.counts - 1 - tenth])))
        is_new = np.diff(self.cells, prepend=0) > noise[self.owners]
        is_new[self.starts[self.sizes > 0]] = True
        return np.asarray(self._total(is_new) + (self.sizes < self.counts))

    def _at(self, ranks: Any) -> Matrix:
        """The value of each column at these places in its order; NaN for an empty column."""
        ranks, n_zeros = ranks.astype(np.intp), self.counts - self.sizes
        is_negative = ranks < self.n_negative
        is_zero = ~is_negative & (ranks < self.n_negative + n_zeros)
        places = np.where(is_zero, -1, self.starts + ranks - n_zeros * ~is_negative)
        return np.where(self.counts > 0, np.append(self.cells, 0)[places], np.nan)

    def _power_sums(self, powers: list[int]) -> tuple[Vector, Matrix]:
        """Each column's range, and the sums of powers of its deviations, in units of that."""
        low, high = self._at(np.array([0 * self.counts, self.counts - 1]))
        means = ratio(self._total(self.cells), self.counts)
        n_zeros, units = self.counts - self.sizes, np.where(high > low, high - low, np.nan)
        scaled, zero = (self.cells - means[self.owners]) / units[self.owners], -means / units
        # At a large offset, the first mean is off by more than the deviations can bear.
        error = ratio(self._total(scaled) + n_zeros * zero, self.counts)
        scaled, zero = scaled - error[self.owners], zero - error
        sums = [self._total(math.prod([scaled] * p)) + n_zeros * zero**p for p in powers]
        return high - low, np.array(sums)

    def _total(self, per_cell: Any) -> Vector:
        return np.asarray(np.bincount(self.owners, per_cell, len(self.sizes)), float)
