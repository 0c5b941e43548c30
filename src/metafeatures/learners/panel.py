"""The learners that the reference compares and that advice chooses between."""

from functools import partial
from typing import Any

from sklearn.base import clone, is_classifier, is_regressor
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import HuberRegressor, Lasso, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from metafeatures.errors import unknown_name
from metafeatures.learners.boosting import Boosting
from metafeatures.learners.forests import forest
from metafeatures.learners.kernel_machine import KernelMachine
from metafeatures.learners.network import Network
from metafeatures.learners.preprocessing import make_preprocessor, squash
from metafeatures.learners.scoring import SUPERVISED_TASKS
from metafeatures.learners.tuned import Logistic, Tuned

_LEAF_SHARES = (0.08, 0.025, 0.008, 0.002, 0.0005)


def learner_panel(task: str, *, seed: int = 0) -> dict[str, Any]:
    """Ten unfitted learners for ``"classification"`` or ``"regression"``, by name.

    They take the output of ``make_preprocessor``; ``make_learner`` gives one that takes raw tables.
    """
    if task not in SUPERVISED_TASKS:
        raise unknown_name("task", task, SUPERVISED_TASKS)
    tuned = partial(Tuned, task, seed=seed)
    if task == "classification":
        neighbours, tree = KNeighborsClassifier, DecisionTreeClassifier
        discriminant = LinearDiscriminantAnalysis(solver="lsqr")
        linear = {
            "logistic": tuned(Logistic(tol=3e-4), "alpha", (100.0, 10.0, 1.0, 0.1, 0.01)),
            "lda": tuned(discriminant, "shrinkage", (0.5, 0.1, 0.01, 0.0001)),
            "naive_bayes": tuned(GaussianNB(var_smoothing=0.01)),
        }
    else:
        neighbours, tree = KNeighborsRegressor, DecisionTreeRegressor
        linear = {
            "ridge": tuned(Ridge(), "alpha", (1000.0, 100.0, 10.0, 1.0, 0.01)),
            "lasso": tuned(Lasso(precompute=True), "alpha", (0.1, 0.03, 0.01, 0.002, 0.0002)),
            "huber": tuned(HuberRegressor(tol=1e-3), "alpha", (100.0, 10.0, 0.1)),
        }
    nearest = neighbours(weights="distance", algorithm="brute")
    return {
        **linear,
        "knn": _on_squashed(tuned(nearest, "n_neighbors", (50, 20, 8, 3))),
        "svm": _on_squashed(KernelMachine(task, seed)),
        "mlp": _on_squashed(Network(task, seed)),
        "tree": tuned(tree(random_state=seed), "min_weight_fraction_leaf", _LEAF_SHARES),
        "random_forest": tuned(forest(task, seed=seed)),
        "extra_trees": tuned(forest(task, extra_trees=True, seed=seed)),
        "boosting": Boosting(task, seed),
    }


def make_learner(name: str, task: str, *, encoder: Any = None, seed: int = 0) -> Pipeline:
    """One of the panel's learners as a pipeline that takes the raw table, as it is scored."""
    panel = learner_panel(task, seed=seed)
    if name not in panel:
        raise unknown_name(f"{task} learner", name, panel)
    return with_preprocessing(panel[name], encoder, seed=seed)


def with_preprocessing(learner: Any, encoder: Any = None, *, seed: int = 0) -> Pipeline:
    """A copy of any scikit-learn estimator, as a pipeline that takes the raw table."""
    task = "classification" if is_classifier(learner) else None
    task = "regression" if is_regressor(learner) else task
    preprocessor = make_preprocessor(encoder, task=task, seed=seed)
    return Pipeline([("preprocessing", preprocessor), ("learner", clone(learner))])


def _on_squashed(learner: Any) -> Pipeline:
    """One far-out value would otherwise dominate a distance or a gradient."""
    return make_pipeline(FunctionTransformer(squash), learner)
