"""Forests, linear models and small networks from scikit-learn."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import Ridge

from metafeatures.arrays import Matrix
from metafeatures.automl.models.base import EarlyStopping, Fitting, MatrixModel, estimator_response
from metafeatures.learners.forests import forest
from metafeatures.learners.network import averaged_networks, network_loss, network_response
from metafeatures.learners.tuned import logistic_regression

FOREST_BYTES = 50_000_000
FIRST_TREES = 4
MAX_EPOCHS, PATIENT_EPOCHS = 200, 12


class _Wrapped(MatrixModel):
    estimator: Any

    def _respond(self, X: Matrix) -> NDArray[Any]:
        classes = np.arange(self.n_classes) if self.n_classes else None
        return estimator_response(self.estimator, X, classes)


class Forest(_Wrapped):
    """Takes ``extra_trees`` and a forest's parameters. It grows the trees that time allows."""

    def _fit(self, fitting: Fitting) -> None:
        settings: dict[str, Any] = {"n_estimators": 80, "random_state": fitting.seed}
        settings |= self.settings
        wanted = round(settings.pop("n_estimators"))
        leaves = FOREST_BYTES // (wanted * 2 * (64 + 8 * self.n_classes))
        if leaves < len(fitting.y):
            settings.setdefault("max_leaf_nodes", max(leaves, 2 * self.n_classes, 2))
        task = "classification" if self.n_classes else "regression"
        self.estimator = forest(task, warm_start=True, **settings)
        X, before, grown = fitting.X.astype(np.float32), fitting.seconds_left, FIRST_TREES
        self.estimator.set_params(n_estimators=min(grown, wanted)).fit(X, fitting.y)
        if np.isfinite(before):
            wanted = min(wanted, int(grown * before / max(before - fitting.seconds_left, 1e-6)))
        if wanted > grown:
            self.estimator.set_params(n_estimators=wanted).fit(X, fitting.y)
        self.learned = {"n_estimators": self.estimator.n_estimators}


class Linear(_Wrapped):
    """Logistic or ridge regression; ``C`` is the inverse of the penalty in both."""

    def _fit(self, fitting: Fitting) -> None:
        settings = dict(self.settings)
        alpha = 1 / settings.pop("C", 1.0)
        if self.n_classes:
            self.estimator = logistic_regression(alpha, **{"max_iter": 200} | settings)
        else:
            self.estimator = Ridge(alpha, **settings)
        self.estimator.fit(fitting.X, fitting.y)


class Network(MatrixModel):
    """A perceptron of ``depth`` layers of ``width``, whose weights are a running average."""

    estimator: Any

    def _fit(self, fitting: Fitting) -> None:
        settings = {"batch_size": int(np.clip(len(fitting.y) // 12, 32, 256))} | self.settings
        stopping = EarlyStopping(fitting, settings.pop("rounds", MAX_EPOCHS), PATIENT_EPOCHS)
        layers = [settings.pop("width", 128)] * settings.pop("depth", 2)
        settings.setdefault("hidden_layer_sizes", layers)
        epochs = averaged_networks(fitting.X, fitting.y, self.n_classes, fitting.seed, **settings)

        history = []
        for _, network in zip(stopping, epochs, strict=False):
            loss = None
            if fitting.validation:
                history.append(network_response(network, fitting.validation[0].astype(np.float32)))
                loss = network_loss(history[-1], fitting.validation[1])
            if stopping.improves(loss):
                self.estimator = network
        self.learned = {"rounds": stopping.best_round}
        if history:
            self._rewind = lambda n: history[:n][-1]

    def _respond(self, X: Matrix) -> NDArray[Any]:
        return network_response(self.estimator, X)
