"""The learners that the reference compares and that advice chooses between."""

from typing import Any

from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import HuberRegressor, Lasso, LogisticRegression, RidgeCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from metafeatures.errors import unknown_name
from metafeatures.learners.preprocessing import make_preprocessor

_FOREST = {"n_estimators": 40}
_BOOSTING = {
    "max_iter": 40,
    "learning_rate": 0.15,
    "max_leaf_nodes": 8,
    "min_samples_leaf": 5,
    "max_bins": 63,
}
_NETWORK = {
    "hidden_layer_sizes": (32,),
    "learning_rate_init": 0.01,
    "alpha": 0.3,
    "max_iter": 50,
    "tol": 1e-3,
}
_NEIGHBOURS = {"n_neighbors": 10, "weights": "distance", "algorithm": "brute"}


def learner_panel(task: str, *, seed: int = 0) -> dict[str, Any]:
    """Ten unfitted learners for ``"classification"`` or ``"regression"``, by name.

    They take the output of ``make_preprocessor``; ``make_learner`` gives one that takes raw tables.
    """
    panels = {"classification": _classifiers, "regression": _regressors}
    if task not in panels:
        raise unknown_name("task", task, panels)
    return panels[task](seed)


def make_learner(name: str, task: str, *, encoder: Any = None, seed: int = 0) -> Pipeline:
    """One of the panel's learners as a pipeline that takes the raw table.

    A forest gets 300 trees: the panel's are small only so that comparing learners is quick.
    """
    panel = learner_panel(task, seed=seed)
    if name not in panel:
        raise unknown_name(f"{task} learner", name, panel)
    learner = panel[name]
    learner.set_params(**{key: 300 for key in learner.get_params() if key.endswith("n_estimators")})
    return with_preprocessing(learner, encoder)


def with_preprocessing(learner: Any, encoder: Any = None) -> Pipeline:
    """A copy of any scikit-learn estimator, as a pipeline that takes the raw table."""
    return Pipeline([("preprocessing", make_preprocessor(encoder)), ("learner", clone(learner))])


def _classifiers(seed: int) -> dict[str, Any]:
    return {
        "logistic": LogisticRegression(max_iter=300),
        "lda": LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1),
        "naive_bayes": GaussianNB(var_smoothing=0.01),
        "knn": KNeighborsClassifier(**_NEIGHBOURS),
        "svm": SVC(),
        "mlp": MLPClassifier(**_NETWORK, random_state=seed),
        "tree": DecisionTreeClassifier(min_samples_leaf=8, random_state=seed),
        "random_forest": RandomForestClassifier(**_FOREST, min_samples_leaf=3, random_state=seed),
        "extra_trees": ExtraTreesClassifier(**_FOREST, random_state=seed),
        "boosting": HistGradientBoostingClassifier(
            **_BOOSTING, l2_regularization=1.0, random_state=seed
        ),
    }


def _regressors(seed: int) -> dict[str, Any]:
    return {
        "ridge": RidgeCV(alphas=(0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)),
        "lasso": on_standard_target(Lasso(alpha=0.02)),
        "huber": on_standard_target(HuberRegressor(alpha=1.0, max_iter=50)),
        "knn": KNeighborsRegressor(**_NEIGHBOURS),
        "svm": on_standard_target(SVR()),
        "mlp": on_standard_target(MLPRegressor(**_NETWORK, random_state=seed)),
        "tree": on_standard_target(DecisionTreeRegressor(min_samples_leaf=8, random_state=seed)),
        "random_forest": on_standard_target(
            RandomForestRegressor(
                **_FOREST, max_features=0.5, min_samples_leaf=3, random_state=seed
            )
        ),
        "extra_trees": on_standard_target(
            ExtraTreesRegressor(**_FOREST, max_features=0.7, min_samples_leaf=2, random_state=seed)
        ),
        "boosting": on_standard_target(
            HistGradientBoostingRegressor(**_BOOSTING, random_state=seed)
        ),
    }


def on_standard_target(regressor: Any) -> TransformedTargetRegressor:
    """Penalties assume a target of unit spread, and trees lose splits under a large offset."""
    return TransformedTargetRegressor(regressor, transformer=StandardScaler(), check_inverse=False)
