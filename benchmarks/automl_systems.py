"""Fit one system on one table, and print its score on the held-out rows as JSON.

`automl.py` runs this in a fresh process each time, with the peers' own Python where needed.
Every system is told the metric. Imports come before the clock starts.
"""

import json
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from sklearn import ensemble, metrics

METRICS = {"binary": "roc_auc", "multiclass": "accuracy", "regression": "rmse"}


def ours(kind, seconds, **settings):
    import metafeatures as mf

    if kind == "regression":
        return mf.AutoMLRegressor(runtime=seconds, **settings)
    return mf.AutoMLClassifier(runtime=seconds, metric=METRICS[kind], **settings)


def forest(kind, seconds):
    from metafeatures.learners import with_preprocessing

    name = "RandomForestRegressor" if kind == "regression" else "RandomForestClassifier"
    return with_preprocessing(getattr(ensemble, name)(random_state=0))


def boosting(kind, seconds):
    import lightgbm

    model = lightgbm.LGBMRegressor if kind == "regression" else lightgbm.LGBMClassifier
    return model(random_state=0, n_jobs=1, verbose=-1)


def flaml(kind, seconds):
    from flaml import AutoML

    task = "regression" if kind == "regression" else "classification"
    return AutoML(task=task, metric=METRICS[kind], time_budget=seconds, n_jobs=1, seed=0, verbose=0)


class AutoGluon:
    def __init__(self, kind, seconds, presets):
        from autogluon.tabular import TabularPredictor

        self.folder = tempfile.TemporaryDirectory()
        self.options = {"time_limit": seconds, "presets": presets, "num_cpus": 1}
        self.model = TabularPredictor("target", kind, METRICS[kind], self.folder.name, verbosity=0)
        self.predict, self.predict_proba = self.model.predict, self.model.predict_proba

    def fit(self, X, y):
        self.model.fit(X.assign(target=y), **self.options)
        self.fitted_ = self.model.model_names()


def score(model, kind, X, y):
    """AUC, accuracy or RMSE."""
    if kind == "binary":
        return metrics.roc_auc_score(y == y.max(), np.asarray(model.predict_proba(X))[:, 1])
    measure = metrics.accuracy_score if kind == "multiclass" else metrics.root_mean_squared_error
    return measure(y, np.asarray(model.predict(X)))


def main(stem, kind, system, settings):
    train, test = (pd.read_parquet(f"{stem}.{part}.parquet") for part in ("train", "test"))
    y, truth = train.pop("target"), test.pop("target")
    systems = {"autogluon": AutoGluon, **{f.__name__: f for f in (ours, forest, boosting, flaml)}}
    model = systems[system](kind, **json.loads(settings))
    start = time.perf_counter()
    model.fit(train, y)
    result = {"seconds": time.perf_counter() - start, "score": score(model, kind, test, truth)}
    if hasattr(model, "archive_"):
        result["trials"] = model.archive_["status"].value_counts().to_dict()
        result["fitted"] = model.leaderboard_.groupby("learner")["weight"].sum().to_dict()
    print(json.dumps({"fitted": getattr(model, "fitted_", None), **result}))


if __name__ == "__main__":
    main(*sys.argv[1:])
