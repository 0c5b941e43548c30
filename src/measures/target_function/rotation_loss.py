import numpy as np

from metafeatures import Dataset, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import BoostedTrees, error_ratio, held_out_error, squash


@measure(
    tasks=("classification", "regression"),
    cost="model",
    reference="Grinsztajn, Oyallon and Varoquaux (2022), arXiv:2207.08815",
)
def rotation_loss(data: Dataset) -> float:
    """How much trees lose if the axes rotate.

    The log ratio of the held-out errors of gradient boosting after and before a random rotation of
    the columns. High values mean that the target follows the original columns, which favours trees
    over rotation-invariant learners. Negative values mean oblique boundaries.

    >>> X = np.random.default_rng(0).normal(size=(300, 6))
    >>> rotation_loss(Dataset(X, X[:, 0] + 3 * (X[:, 0] > 0))) > 0.5
    True
    """
    rotated = held_out_error(data, BoostedTrees(), columns=lambda X: _rotated(X, data.rng()))
    return error_ratio(rotated, held_out_error(data, BoostedTrees()))


def _rotated(X: Matrix, rng: np.random.Generator) -> Matrix:
    axes = np.linalg.qr(rng.normal(size=(X.shape[1], min(X.shape[1], 32))))[0]
    return np.asarray((squash(X) @ axes).round(7))  # Equal rows must stay tied.
