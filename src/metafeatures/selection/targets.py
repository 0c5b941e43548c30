"""What the candidates are asked to predict."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError

from .blocks import as_matrix, normal_scores, standard_scores, to_block
from .statistics import whitening


class Targets:
    """Standardised target columns, and the families in which the observations come.

    `directions` limits the test to that many leading principal directions of the targets.
    Candidates count by their ranks alone or, if not `ranked`, by their values.
    """

    def __init__(
        self,
        values: ArrayLike,
        families: ArrayLike | None = None,
        directions: int | None = None,
        *,
        ranked: bool = True,
    ) -> None:
        matrix = as_matrix(values, "The targets")
        if not np.isfinite(matrix).all():
            raise InputError("The targets have missing or infinite values. Drop those rows.")
        if len(matrix) < 3:
            raise InputError(f"The targets have {len(matrix)} rows; the test needs at least 3.")
        matrix = matrix[:, np.ptp(matrix, axis=0) > 1e-14 * np.abs(matrix).max(axis=0)]
        if not matrix.size:
            raise InputError("The targets are constant, so there is nothing to predict.")
        if directions is not None and directions < 1:
            raise InputError(f"directions must be at least 1, not {directions}.")
        self.n_rows, self.ranked = len(matrix), ranked
        self.values = (matrix - matrix.mean(axis=0)) / matrix.std(axis=0)
        self.basis = self.values @ whitening(self.values.T @ self.values)[:, :directions]
        rows = np.arange(self.n_rows)
        self.family_codes = rows if families is None else _family_codes(families, self.n_rows)
        self._sizes = np.bincount(self.family_codes)[:, None]
        self.membership = (
            None if families is None else csr_array((np.ones(len(rows)), (self.family_codes, rows)))
        )

    def block(self, matrix: Matrix) -> Matrix:
        """A candidate's columns, as they are tested against these targets."""
        return to_block(matrix, normal_scores if self.ranked else standard_scores)

    def family_means(self, columns: Matrix) -> Matrix:
        """The mean of each column over each row's family."""
        if self.membership is None:
            return columns
        means: Matrix = self.membership @ columns / self._sizes
        return means[self.family_codes]

    def leverages(self, basis: Matrix) -> Matrix:
        """Two columns: the leverage of each row, and of its family's mean, under a basis."""
        means = self.family_means(basis)
        of_family = np.einsum("ij,ij->i", means, means) * self._sizes[self.family_codes, 0]
        return np.column_stack([np.einsum("ij,ij->i", basis, basis), of_family])


def _family_codes(families: ArrayLike, n_rows: int) -> NDArray[np.int64]:
    labels = np.asarray(families, dtype=object)
    if labels.shape != (n_rows,):
        raise InputError(f"families must hold one label for each of the {n_rows} rows.")
    codes, distinct = pd.factorize(labels)
    if (codes < 0).any():
        raise InputError("families has missing labels.")
    if len(distinct) < 2:
        raise InputError("All rows are in one family; the test needs many independent ones.")
    return codes.astype(np.int64)
