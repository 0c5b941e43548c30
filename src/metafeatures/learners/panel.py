"""The learners that the reference compares and that advice chooses between."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import HuberRegressor, Lasso, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from metafeatures.dataset import ColumnType
from metafeatures.errors import unknown_name
from metafeatures.learners.boosting import Boosting
from metafeatures.learners.forests import forest
from metafeatures.learners.kernel_machine import KernelMachine
from metafeatures.learners.network import Network
from metafeatures.learners.pipeline import with_preprocessing
from metafeatures.learners.scoring import SUPERVISED_TASKS
from metafeatures.learners.tuned import Logistic, Tuned
from metafeatures.numerics import squash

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


def make_learner(
    name: str,
    task: str,
    *,
    encoder: Any = None,
    seed: int = 0,
    types: Mapping[Any, ColumnType] | None = None,
    target: str | None = None,
) -> Pipeline:
    """One of the panel's learners as a pipeline that takes the raw table, as it is scored.

    `types` is as for `Dataset`. `target` names the column that `fit` takes if it is given no `y`.
    """
    panel = learner_panel(task, seed=seed)
    if name not in panel:
        raise unknown_name(f"{task} learner", name, panel)
    return with_preprocessing(panel[name], encoder, seed=seed, types=types, target=target)


def _on_squashed(learner: Any) -> Pipeline:
    """One far-out value would otherwise dominate a distance or a gradient."""
    return make_pipeline(FunctionTransformer(squash), learner)
