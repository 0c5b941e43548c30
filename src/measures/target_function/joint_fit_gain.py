import numpy as np

from metafeatures import Dataset, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import Ridge, error_ratio, held_out_error


@measure(
    tasks=("classification", "regression"),
    cost="model",
)
def joint_fit_gain(data: Dataset) -> float:
    """How far columns must be weighed together.

    The log ratio of the held-out errors of two linear models: one weighs each column by its own
    correlation with the target, as naive Bayes does, and the other is ridge regression. High values
    mean collinear or redundant features whose differences matter. Near 0, the columns act as if
    independent.

    >>> X = np.random.default_rng(0).normal(size=(300, 3))
    >>> joint_fit_gain(Dataset(np.c_[X[:, 0], X[:, 0] + X[:, 1] / 4], X[:, 1])) > 1
    True
    >>> joint_fit_gain(Dataset(X[:, :2], X.sum(axis=1))) < 0.05
    True
    """
    return error_ratio(held_out_error(data, _marginal_weights), held_out_error(data, Ridge()))


def _marginal_weights(X: Matrix, Y: Matrix) -> Matrix:
    """Each row's score under the slopes of the other rows, scaled to fit the target."""
    squares = np.square(X).sum(axis=0)
    scores = X @ (X.T @ Y / squares[:, None]) - (np.square(X) @ (1 / squares))[:, None] * Y
    return np.asarray(scores * max(0.0, np.vdot(scores, Y) / np.vdot(scores, scores)))
