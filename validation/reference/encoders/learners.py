"""The learners of the encoders track, which fits each of them thousands of times.

Four are the panel's. On tables this small, scikit-learn's two ensembles spend most of their time
outside the trees, so the track has leaner ones.
"""

from typing import Any, Self

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from metafeatures.arrays import Integers, Matrix
from metafeatures.learners import learner_panel

FOREST_TREES = 20
BOOSTING_ROUNDS = 20


class Forest:
    """Breiman's random forest. Squared error on the classes' indicators is the Gini impurity."""

    def fit(self, X: Matrix, y: Integers) -> Self:
        X, random = np.asfortranarray(X, np.float32), np.random.RandomState(0)
        indicators = np.eye(y.max() + 1)[y, int(y.max() == 1) :]
        samples = random.randint(len(y), size=(FOREST_TREES, len(y)))
        grower = DecisionTreeRegressor(max_features="sqrt", min_samples_leaf=3, random_state=random)
        self._trees = [
            grower.fit(X, indicators, np.bincount(rows, minlength=len(y)) * 1.0, False).tree_
            for rows in samples
        ]
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        X = X.astype(np.float32)
        return _all_classes(np.mean([tree.predict(X) for tree in self._trees], axis=0), len(X))


class Boosting:
    """LightGBM's histogram boosting, with the panel's settings in half as many rounds."""

    def fit(self, X: Matrix, y: Integers) -> Self:
        import lightgbm

        multiclass = {"objective": "multiclass", "num_class": y.max() + 1}
        settings = {
            **(multiclass if y.max() > 1 else {"objective": "binary"}),
            "learning_rate": 0.3,
            "num_leaves": 8,
            "min_data_in_leaf": 5,
            "max_bin": 63,
            "lambda_l2": 1.0,
            "num_threads": 1,
            "force_col_wise": True,
            "verbose": -1,
        }
        rows = lightgbm.Dataset(X, y)
        self._model = lightgbm.train(settings, rows, BOOSTING_ROUNDS, keep_training_booster=True)
        return self

    def predict_proba(self, X: Matrix) -> Matrix:
        return _all_classes(np.asarray(self._model.predict(X, num_threads=1)), len(X))


def track_learners() -> dict[str, Any]:
    """The four families that get rules, then the two that are kept for the transfer study."""
    panel = learner_panel("classification")
    return {
        "forest": Forest(),
        "boosting": Boosting(),
        "linear": panel["logistic"].set_params(tol=3e-4, max_iter=100),
        "knn": panel["knn"],
        "svm": panel["svm"],
        "tree": panel["tree"],
    }


def _all_classes(shares: Matrix, n_rows: int) -> Matrix:
    shares = shares.reshape(n_rows, -1)
    return np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares
