"""Gradient boosting: LightGBM by default, and XGBoost as mlr3automl uses it."""

import importlib
import time
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.automl.models.base import EarlyStopping, Fitting, MatrixModel, Model, as_matrix
from metafeatures.errors import needing_openmp
from metafeatures.learners.boosting import import_lightgbm, lightgbm_settings

MAX_ROUNDS = 2000
TIMED_ROUNDS = 5
MIN_TRAVEL = 10.0  # Rounds times learning rate, short of which boosting has rarely converged.
MAX_HURRIED_RATE = 0.2


class Boosting(MatrixModel):
    """Takes LightGBM's parameters. It learns faster if time would otherwise run out too soon."""

    def _fit(self, fitting: Fitting) -> None:
        lightgbm = import_lightgbm()
        settings = self._defaults(fitting) | self.settings
        rounds, rate = settings.pop("rounds"), settings["learning_rate"]
        width = fitting.X.shape[1]
        coded = list(range(width - fitting.n_coded, width))
        rows = lightgbm.Dataset(fitting.X, fitting.y, categorical_feature=coded, params=settings)
        booster = lightgbm.Booster(settings, rows)
        if fitting.validation:
            booster.add_valid(rows.create_valid(*fitting.validation, params=settings), "validation")

        stopping, start = EarlyStopping(fitting, rounds, 10 + 1.5 / rate), time.monotonic()
        for done in stopping:
            booster.update()
            stopping.improves(booster.eval_valid()[0][2] if fitting.validation else None)
            if done == TIMED_ROUNDS:
                affordable = done * fitting.seconds_left / max(time.monotonic() - start, 1e-6)
                if (hurried := min(MIN_TRAVEL / max(affordable, 1), MAX_HURRIED_RATE)) > rate:
                    booster.reset_parameter({"learning_rate": (rate := hurried)})
        self.booster = lightgbm.Booster(model_str=booster.model_to_string(stopping.best_round))
        if validation := fitting.validation:
            booster.free_dataset()
            self._rewind = lambda n: np.asarray(booster.predict(validation[0], 0, n, num_threads=1))
        self.learned = {"rounds": stopping.best_round, "learning_rate": rate}

    def _respond(self, X: Matrix) -> NDArray[Any]:
        return np.asarray(self.booster.predict(X, num_threads=1))

    def _defaults(self, fitting: Fitting) -> dict[str, Any]:
        usual = {"rounds": MAX_ROUNDS, "learning_rate": 0.05, "min_data_per_group": 10}
        return lightgbm_settings(self.n_classes, fitting.seed) | usual


class XGBoost(Model):
    """Takes XGBoost's parameters, and runs all its ``rounds``."""

    def fit(self, fitting: Fitting) -> Self:
        with needing_openmp():
            xgboost = importlib.import_module("xgboost")
        n_classes = 0 if fitting.classes is None else len(fitting.classes)
        objective = {0: "reg:squarederror", 2: "binary:logistic"}.get(n_classes, "multi:softprob")
        settings = {"objective": objective, "seed": fitting.seed, "nthread": 1, "verbosity": 0}
        settings |= {"num_class": n_classes} if n_classes > 2 else {}
        settings |= self.settings
        rounds = settings.pop("rounds", 100)
        rows = xgboost.DMatrix(as_matrix(fitting.X), fitting.y)
        self.booster, self.is_binary = xgboost.train(settings, rows, rounds), n_classes == 2
        return self

    def respond(self, X: Any) -> Matrix:
        rows = importlib.import_module("xgboost").DMatrix(as_matrix(X))
        response: Matrix = self.booster.predict(rows).astype(float).reshape(rows.num_row(), -1)
        return np.hstack([1 - response, response]) if self.is_binary else response
