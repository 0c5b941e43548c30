"""A multilayer perceptron, trained until held-out rows show no more gain."""

import copy
import warnings
from collections.abc import Iterator
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier, MLPRegressor

from metafeatures.arrays import Matrix
from metafeatures.learners.base import Learner

MAX_STAGES, PATIENCE = 200, 6
AVERAGED_STEPS = 60
_SETTINGS: dict[str, Any] = {
    "steps": 24,
    "hidden_layer_sizes": (64, 64),
    "learning_rate_init": 0.004,
    "alpha": 0.01,
}


class Network(Learner):
    """Two layers of 64 units, by Adam. It keeps the weights that did best on held-out rows."""

    def _fit(self, X: Matrix, y: NDArray[Any]) -> None:
        rows = np.arange(len(y))
        train, test = next(iter(self._tuning_splits(X, y, single=True)), (rows, rows))
        stages = averaged_networks(X[train], y[train], self._n_classes, self.seed, **_SETTINGS)
        best, least = 0, np.inf
        for done, network in enumerate(islice(stages, MAX_STAGES)):
            loss = network_loss(network_response(network, X[test]), y[test])
            if loss < least * (1 - 1e-3) - 1e-5:
                self.network_, best, least = network, done, loss
            elif done >= best + PATIENCE:
                break

    def _respond(self, X: Matrix) -> Matrix:
        return network_response(self.network_, X)


def averaged_networks(
    X: Matrix, y: NDArray[Any], n_classes: int, seed: int, steps: int = 1, **settings: Any
) -> Iterator[Any]:
    """The network after each stage of training, with a running average of its weights.

    A stage is the epochs that fit in so many `steps`, and at least one. Averaging does the work
    of a falling rate. `settings` are those of scikit-learn's perceptron.
    """
    batch_size = min(len(y), settings.pop("batch_size", int(np.clip(len(y) // 16, 32, 256))))
    epochs = max(1, steps * batch_size // len(y))
    rows = np.tile(np.arange(len(y)), epochs)
    inputs, y = X.astype(np.float32)[rows], (y if n_classes else y.astype(np.float32))[rows]
    kind = MLPClassifier if n_classes else MLPRegressor
    network = kind(
        batch_size=batch_size, **{"random_state": np.random.RandomState(seed)} | settings
    )
    classes = {"classes": np.arange(n_classes)} if n_classes else {}
    memory, average = np.exp(-len(y) / batch_size / AVERAGED_STEPS), network
    for stage in count(1):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The number of unique classes")
            network.partial_fit(inputs, y, **classes)
        for weights in network.coefs_:
            weights[np.abs(weights) < 1e-12] = 0  # Subnormal numbers are very slow.
        average = _blend(average, network, (1 - memory) / (1 - memory**stage))
        yield average


def network_response(network: Any, X: Matrix) -> Matrix:
    """Computed in double precision, so that it does not move with the other rows of `X`."""
    respond = getattr(network, "predict_proba", network.predict)
    return np.reshape(respond(X), (len(X), -1))


def network_loss(response: Matrix, y: NDArray[Any]) -> float:
    """The squared error of a quantity, or the log loss of classes."""
    if response.shape[1] == 1:
        return float(np.square(response[:, 0] - y).mean())
    return float(-np.log(response[np.arange(len(y)), y] + 1e-4).mean())


def _blend(old: Any, new: Any, step: float) -> Any:
    blended = copy.copy(new)
    for name in ("coefs_", "intercepts_"):
        pairs = zip(getattr(old, name), getattr(new, name), strict=True)
        setattr(blended, name, [a + np.float32(step) * (b - a) for a, b in pairs])
    return blended
