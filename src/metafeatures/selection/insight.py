"""Figures that explain a verdict and play no part in it."""

from collections.abc import Mapping

import numpy as np

from metafeatures.arrays import Integers, Matrix

from .baseline import Baseline

N_FOLDS = 5
RIDGE = 10.0


def held_out_errors(baseline: Baseline, block: Matrix, folds: Integers | None = None) -> Matrix:
    """Each row's mean squared error under a ridge regression, without the block and with it.

    A row is predicted from the other folds, by default folds of whole families. Rows whose fold is
    negative are never left out, and have no error.
    """
    targets = baseline.targets
    folds = targets.family_codes % N_FOLDS if folds is None else folds
    columns = np.hstack([np.ones((targets.n_rows, 1)), *baseline.blocks.values(), block])
    gram, moments = columns.T @ columns, columns.T @ targets.values
    gram[np.diag_indices_from(gram)] += RIDGE
    widths = (len(gram) - block.shape[1], len(gram))
    errors = np.full((targets.n_rows, 2), np.nan)
    for fold in range(folds.max() + 1):
        held = folds == fold
        x, y = columns[held], targets.values[held]
        train_gram, train_moments = gram - x.T @ x, moments - x.T @ y
        for index, width in enumerate(widths):
            weights = np.linalg.solve(train_gram[:width, :width], train_moments[:width])
            errors[held, index] = np.square(y - x[:, :width] @ weights).mean(axis=1)
    return errors


def held_out_r2(baseline: Baseline, block: Matrix) -> tuple[float, float]:
    """R2 of a ridge regression on families left out, without the block and with it."""
    without, with_block = 1 - held_out_errors(baseline, block).mean(axis=0)
    return float(without), float(with_block)


def correlations(block: Matrix, other: Matrix) -> Matrix:
    """Absolute correlations between two blocks' columns; 0 where either is constant."""
    lengths = np.outer(np.linalg.norm(block, axis=0), np.linalg.norm(other, axis=0))
    return np.abs(block.T @ other) / np.where(lengths > 1e-6, lengths, np.inf)


def resemblance(block: Matrix, others: Mapping[str, Matrix]) -> dict[str, float]:
    """How closely each of `others` follows the block: its best match to each column, on average."""
    varying = block[:, np.linalg.norm(block, axis=0) > 1e-6]
    if not varying.size:
        return {}
    return {
        name: float(correlations(varying, other).max(axis=1, initial=0.0).mean())
        for name, other in others.items()
    }
