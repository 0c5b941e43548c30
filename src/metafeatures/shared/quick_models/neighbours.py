"""Nearest neighbours, in the ranks of the columns."""

from dataclasses import dataclass

import numpy as np

from metafeatures.arrays import Matrix

_ROWS_PER_BLOCK = 128
_STEPS = 32


@dataclass(frozen=True)
class Neighbours:
    """The mean target of the `k` nearest other rows. Of equally near rows, the first count."""

    k: int = 10
    takes_ranks = True

    def __call__(self, X: Matrix, Y: Matrix) -> Matrix:
        # Small whole numbers give exact distances, and so the same ties in any units.
        points = np.round(_STEPS * (X / len(X) - 0.5)).astype(np.float32)
        n_rows, k = len(X), min(self.k, len(X) - 1)
        width = 1 << n_rows.bit_length()
        lengths = np.square(points).sum(axis=1)
        offsets = np.asarray(lengths * width + np.arange(n_rows), np.int32)
        predictions = np.empty_like(Y)
        for start in range(0, n_rows, _ROWS_PER_BLOCK):
            rows = np.arange(start, min(start + _ROWS_PER_BLOCK, n_rows))
            # A key is a distance, less what the query adds to all, above the row's number.
            keys = np.asarray(points[rows] * (-2 * width) @ points.T, np.int32)
            keys += offsets
            keys[rows - start, rows] = np.iinfo(np.int32).max
            keys.partition(k - 1, axis=1)
            predictions[rows] = Y[keys[:, :k] % width].mean(axis=1)
        return predictions
