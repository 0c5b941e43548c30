"""Gradient boosting, by LightGBM."""

import importlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.errors import needing_openmp
from metafeatures.learners.base import Learner

MAX_ROUNDS = 2000
PATIENCE = 30


def import_lightgbm() -> Any:
    """It is slow to import, and fails to where the system lacks OpenMP."""
    with needing_openmp():
        return importlib.import_module("lightgbm")


def lightgbm_settings(n_classes: int, seed: int) -> dict[str, Any]:
    """What every booster in the package is given. A regression has 0 classes."""
    objective = {0: "regression", 2: "binary"}.get(n_classes, "multiclass")
    return {
        "objective": objective,
        "num_class": n_classes if objective == "multiclass" else 1,
        "bagging_freq": 1,
        # Without a bound, a rare class gets huge steps from its tiny second derivatives.
        "max_delta_step": 4.0 if n_classes else 0.0,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,  # It can leave a tiny table no column, which is an error.
        "seed": seed,
        "num_threads": 1,
        "force_col_wise": True,  # Otherwise a timing chooses, and results could vary.
        "verbosity": -1,
    }


class Boosting(Learner):
    """LightGBM on all rows, for as many rounds as early stopping finds on held-out ones.

    `rounds` fixes their number instead, and `settings` are LightGBM's own parameters.
    """

    def __init__(
        self,
        task: str,
        seed: int = 0,
        rounds: int | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(task, seed)
        self.rounds = rounds
        self.settings = settings

    def _fit(self, X: Matrix, y: NDArray[Any]) -> None:
        lightgbm = import_lightgbm()
        settings = {
            **lightgbm_settings(self._n_classes, self.seed),
            **_for_size(len(y), self._n_classes),
            **(self.settings or {}),
        }
        rows = lightgbm.Dataset(X, y, params=settings).construct()
        self.rounds_ = self.rounds or self._best_rounds(rows, settings, X, y)
        booster = lightgbm.Booster(settings, rows)
        for _ in range(self.rounds_):
            booster.update()
        self.booster_ = booster.free_dataset()

    def _respond(self, X: Matrix) -> Matrix:
        response = np.reshape(self.booster_.predict(X, num_threads=1), (len(X), -1))
        return np.hstack([1 - response, response]) if self._n_classes == 2 else response

    def _best_rounds(self, rows: Any, settings: dict[str, Any], X: Matrix, y: NDArray[Any]) -> int:
        lightgbm = import_lightgbm()
        boosters = []
        for train, test in self._tuning_splits(X, y):
            booster = lightgbm.Booster(settings, rows.subset(train.tolist()))
            boosters.append(booster.add_valid(rows.subset(test.tolist()), "held out"))
        best, least = PATIENCE, np.inf
        for done in range(1, MAX_ROUNDS + 1) if boosters else ():
            for booster in boosters:
                booster.update()
            loss = sum(booster.eval_valid()[0][2] for booster in boosters)
            if loss < least * (1 - 1e-4) - 1e-6:
                best, least = done, loss
            elif done >= best + PATIENCE:
                break
        return round(1.15 * best)  # More rows bear more rounds.


def _for_size(n_rows: int, n_classes: int) -> dict[str, Any]:
    return {
        "learning_rate": 0.05 if n_classes <= 2 else 0.1,
        "num_leaves": int(np.clip(np.sqrt(n_rows) / 3, 6, 127)),
        "min_data_in_leaf": int(np.clip(n_rows // 50, 2, 10)),
        "bagging_fraction": 0.8 if n_rows >= 20 else 1.0,
        "feature_fraction_bynode": 0.6,
        "lambda_l2": 1.0,
    }
