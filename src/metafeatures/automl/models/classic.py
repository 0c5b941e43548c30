"""Forests, linear models and small networks from scikit-learn."""

import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

from metafeatures.arrays import Matrix
from metafeatures.automl.models.base import EarlyStopping, Fitting, MatrixModel, estimator_response

FOREST_BYTES = 50_000_000
FIRST_TREES = 4
MAX_EPOCHS, PATIENT_EPOCHS = 200, 12
AVERAGED_STEPS = 60


class _Wrapped(MatrixModel):
    estimator: Any

    def _respond(self, X: Matrix) -> NDArray[Any]:
        classes = np.arange(self.n_classes) if self.n_classes else None
        return estimator_response(self.estimator, X, classes)


def forest(is_classifier: bool, *, extra_trees: bool = False, **settings: Any) -> Any:
    kind = "ExtraTrees" if extra_trees else "RandomForest"
    return getattr(ensemble, kind + ("Classifier" if is_classifier else "Regressor"))(**settings)


class Forest(_Wrapped):
    """Takes ``extra_trees`` and a forest's parameters. It grows the trees that time allows."""

    def _fit(self, fitting: Fitting) -> None:
        settings: dict[str, Any] = {"n_estimators": 80, "random_state": fitting.seed}
        settings |= self.settings
        wanted = round(settings.pop("n_estimators"))
        leaves = FOREST_BYTES // (wanted * 2 * (64 + 8 * self.n_classes))
        if leaves < len(fitting.y):
            settings.setdefault("max_leaf_nodes", max(leaves, 2 * self.n_classes, 2))
        self.estimator = forest(bool(self.n_classes), warm_start=True, **settings)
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
        settings = {"C": 1.0} | self.settings
        if self.n_classes:
            self.estimator = LogisticRegression(**{"max_iter": 200} | settings)
        else:
            self.estimator = Ridge(alpha=1 / settings.pop("C"), **settings)
        self.estimator.fit(fitting.X, fitting.y)


class Network(MatrixModel):
    """A perceptron of ``depth`` layers of ``width``, whose weights are a running average."""

    estimator: Any

    def _fit(self, fitting: Fitting) -> None:
        n_rows = len(fitting.y)
        settings: dict[str, Any] = {
            "batch_size": min(n_rows, int(np.clip(n_rows // 12, 32, 256))),
            "random_state": np.random.RandomState(fitting.seed),
        } | self.settings
        stopping = EarlyStopping(fitting, settings.pop("rounds", MAX_EPOCHS), PATIENT_EPOCHS)
        layers = [settings.pop("width", 128)] * settings.pop("depth", 2)
        settings.setdefault("hidden_layer_sizes", layers)
        network = (MLPClassifier if self.n_classes else MLPRegressor)(**settings)
        X = fitting.X.astype(np.float32)
        y = fitting.y if self.n_classes else fitting.y.astype(np.float32)
        classes = {"classes": np.arange(self.n_classes)} if self.n_classes else {}
        memory = np.exp(-n_rows / settings["batch_size"] / AVERAGED_STEPS)

        history = []
        for epoch in stopping:
            network.partial_fit(X, y, **classes)
            for weights in network.coefs_:
                weights[np.abs(weights) < 1e-12] = 0  # Subnormal numbers are very slow.
            step = (1 - memory) / (1 - memory**epoch)
            self.estimator = _blend(self.estimator if epoch > 1 else network, network, step)
            loss = None
            if fitting.validation:
                history.append(self._respond(fitting.validation[0]))
                loss = self._loss(history[-1], fitting.validation[1])
            if stopping.improves(loss):
                best = self.estimator
        self.estimator, self.learned = best, {"rounds": stopping.best_round}
        if history:
            self._rewind = lambda n: history[:n][-1]

    def _respond(self, X: Matrix) -> NDArray[Any]:
        respond = self.estimator.predict_proba if self.n_classes else self.estimator.predict
        return np.asarray(respond(X.astype(np.float32)))

    def _loss(self, response: NDArray[Any], y: NDArray[Any]) -> float:
        if not self.n_classes:
            return float(np.mean((response - y) ** 2))
        return float(-np.log(response[np.arange(len(y)), y] + 1e-4).mean())


def _blend(old: Any, new: Any, step: float) -> Any:
    blended = copy.copy(new)
    for name in ("coefs_", "intercepts_"):
        pairs = zip(getattr(old, name), getattr(new, name), strict=True)
        setattr(blended, name, [a + np.float32(step) * (b - a) for a, b in pairs])
    return blended
