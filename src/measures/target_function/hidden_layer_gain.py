import numpy as np

from metafeatures import Dataset, measure
from metafeatures.arrays import Matrix
from metafeatures.shared import Ridge, error_ratio, held_out_error, squash


@measure(
    tasks=("classification", "regression"),
    cost="model",
    reference="Rahimi and Recht (2008), Weighted sums of random kitchen sinks",
)
def hidden_layer_gain(data: Dataset) -> float:
    """How far a random network beats a line.

    The log ratio of the held-out errors of ridge regression without and with 48 random rectified
    units beside the columns. High values mean that a neural network has something to find. Values
    near 0 or below mean that it would only add variance.

    >>> x = np.linspace(-1, 1, 200)
    >>> hidden_layer_gain(Dataset(x[:, None], abs(x))) > 1
    True
    >>> hidden_layer_gain(Dataset(x[:, None], 3 * x)) < 0.1
    True
    """
    with_units = held_out_error(data, Ridge(), columns=lambda X: _with_units(X, data.rng()))
    return error_ratio(held_out_error(data, Ridge()), with_units)


def _with_units(X: Matrix, rng: np.random.Generator) -> Matrix:
    weights = rng.normal(size=(X.shape[1], 48)) / np.sqrt(X.var(axis=0).sum())
    return np.hstack([X, np.maximum(squash(X) @ weights + rng.normal(0, 0.5, 48), 0)])
