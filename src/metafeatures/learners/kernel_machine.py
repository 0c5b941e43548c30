"""A least-squares support vector machine whose cost grows in proportion to the rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, solve_triangular
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.utils import gen_batches

from metafeatures.arrays import Matrix
from metafeatures.dataset.copies import group_copies
from metafeatures.learners.base import Learner
from metafeatures.learners.tuned import Logistic
from metafeatures.numerics import RidgeFit, ridge_leave_one_out

PENALTIES = np.geomspace(1e-4, 100, 13)
BANDWIDTHS = (1 / 16, 1 / 4, 1, 4, 16)
"""As `gamma` times the total variance of the columns, which is 1 in scikit-learn's default."""
TUNING_ROWS, TUNING_LANDMARKS = 2500, 150
MAX_ROWS = 50_000
_ROWS_PER_BLOCK = 10_000


class KernelMachine(Learner):
    """Kernel ridge regression with a Gaussian kernel, on up to 1,000 landmark rows (Nyström).

    Leave-one-out errors, which have a closed form, choose the bandwidth and the penalty. For
    classes, a logistic regression on the leave-one-out responses gives the probabilities (Platt).
    It learns from at most `MAX_ROWS` rows, and from one copy of each.
    """

    def _fit(self, X: Matrix, y: NDArray[Any]) -> None:
        distinct = np.unique(group_copies([*X.T, y]), return_index=True)[1]
        rows = np.random.default_rng(self.seed).permutation(distinct)[:MAX_ROWS]
        X, y = X[rows], y[rows]
        targets, variance = self._ideal(y) - self._prior, X.var(axis=0).sum() or 1.0

        least = np.inf
        for gamma in np.array(BANDWIDTHS) / variance:
            error = _solve(X[:TUNING_ROWS], targets[:TUNING_ROWS], TUNING_LANDMARKS, gamma).error
            if error > least:
                break
            self.gamma_, least = gamma, error
        n_landmarks = int(np.clip(8 * np.sqrt(len(y)), TUNING_LANDMARKS, 1000))
        solution = _solve(X, targets, n_landmarks, self.gamma_)
        self.landmarks_, self.weights_ = X[:n_landmarks].copy(), solution.weights
        if self._n_classes:
            self.calibration_ = Logistic(alpha=0.1).fit(solution.predictions, y)

    def _respond(self, X: Matrix) -> Matrix:
        blocks = (X[rows] for rows in gen_batches(len(X), _ROWS_PER_BLOCK))
        margins = np.vstack(
            [rbf_kernel(block, self.landmarks_, self.gamma_) @ self.weights_ for block in blocks]
        )
        if not self._n_classes:
            return margins
        response = np.zeros_like(margins)
        response[:, self.calibration_.classes_] = self.calibration_.predict_proba(margins)
        return response


def _solve(X: Matrix, targets: Matrix, n_landmarks: int, gamma: float) -> RidgeFit:
    """The weights on the first rows as landmarks, under the penalty with the least error."""
    similarities = rbf_kernel(X, X[:n_landmarks], gamma)
    among_landmarks = similarities[:n_landmarks]
    root = cholesky(among_landmarks + 1e-7 * np.eye(len(among_landmarks)), lower=True)
    features = solve_triangular(root, similarities.T, lower=True, overwrite_b=True).T
    fit = ridge_leave_one_out(features, targets, PENALTIES)
    return fit._replace(weights=solve_triangular(root.T, fit.weights))
