"""The default preset's learners and their search spaces, and the user's own."""

from functools import partial
from typing import Any

from scipy.stats import loguniform, uniform
from sklearn.base import clone
from sklearn.linear_model import ElasticNetCV, SGDClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC, SVR

from metafeatures.automl.models.base import Estimator, Model
from metafeatures.automl.models.boosting import Boosting
from metafeatures.automl.models.classic import Forest, Linear, Network
from metafeatures.automl.models.gaussian_process import GaussianProcess
from metafeatures.automl.space import Learner
from metafeatures.dataset import Task

_FOR_TREES = {"imputation": ["median", "mean"], "encoding": ["mixed", "target", "ordinal"]}
_FOR_OTHERS = {
    "imputation": ["median", "mean"],
    "encoding": ["mixed", "mixed", "one_hot", "target"],
    "scaling": ["standard", "squashed", "quantile"],
    "pca": [None, None, None, None, 0.9, 0.99],
}

DEFAULT_LEARNERS = {
    "boosting": Learner(
        Boosting,
        {
            "learning_rate": loguniform(0.02, 0.2),
            "num_leaves": [2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128],
            "min_data_in_leaf": [2, 3, 5, 10, 20, 40],
            "feature_fraction": uniform(0.3, 0.7),
            "bagging_fraction": [0.6, 0.8, 1.0],
            "lambda_l2": loguniform(0.01, 10),
            "extra_trees": [False, True],
        },
        {"imputation": ["none"], "encoding": ["native", "mixed", "target", "ordinal"]},
        kind="boosting",
        keeps_time=True,
    ),
    "forest": Learner(
        Forest,
        {
            "extra_trees": [False, True],
            "max_features": uniform(0.1, 0.9),
            "min_samples_leaf": [1, 1, 2, 3, 5, 10],
        },
        _FOR_TREES,
        kind="forest",
        keeps_time=True,
    ),
    "linear": Learner(Linear, {"C": loguniform(1e-3, 1e3)}, _FOR_OTHERS, kind="linear"),
    "gaussian_process": Learner(
        GaussianProcess,
        {"smoothness": [0.5, 1.5, 2.5], "relevance": loguniform(0.1, 2), "tuning_rows": [400, 800]},
        _FOR_OTHERS,
        kind="knn",
        useful_rows=20_000,
    ),
    "network": Learner(
        Network,
        {
            "width": [64, 128, 256],
            "depth": [1, 2, 3],
            "alpha": loguniform(1e-4, 1),
            "learning_rate_init": loguniform(1e-3, 1e-2),
        },
        _FOR_OTHERS | {"scaling": ["squashed", "quantile"]},
        kind="linear",
        keeps_time=True,
    ),
}


def own_learner(estimator: Any, dimensions: dict[str, Any] | None = None) -> Learner:
    """Any scikit-learn estimator, as a learner."""
    return Learner(partial(_configured, estimator), dimensions or {}, _FOR_OTHERS)


def slow_learners(task: Task) -> dict[str, Learner]:
    """Those that either preset runs only if they are named."""
    classifies, wide = task == "classification", loguniform(2**-12, 2**12)
    svm = own_learner(SVC() if classifies else SVR(), {"C": wide, "gamma": wide})
    if classifies:
        logistic = SGDClassifier("log_loss", penalty="elasticnet")
        search = GridSearchCV(logistic, {"alpha": [1e-4, 1e-3, 1e-2, 1e-1]}, cv=3)
        elastic_net = own_learner(search, {"estimator__l1_ratio": uniform()})
    else:
        elastic_net = own_learner(ElasticNetCV(cv=3), {"l1_ratio": uniform(0.01, 0.99)})
    return {"svm": svm, "elastic_net": elastic_net}


def _configured(template: Any, /, **settings: Any) -> Model:
    return Estimator(clone(template).set_params(**settings))
