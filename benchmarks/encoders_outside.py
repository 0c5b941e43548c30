"""The default `EncoderSelector` beside plain one-hot, on categorical tables of another origin.

Usage: OMP_NUM_THREADS=1 python benchmarks/encoders_outside.py PMLB_FOLDER

The folder holds PMLB's tables as `classification/NAME.tsv.gz` and `regression/NAME.tsv.gz`. Each
learner has its library's defaults, is fitted to 2,000 rows, and is scored on up to 4,000 others.
"""

import sys
from pathlib import Path

import lightgbm
import pandas as pd
from sklearn import ensemble, linear_model, neighbors
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from metafeatures import EncoderSelector
from metafeatures.learners import auc, closeness

N_TRAIN, N_TEST = 2000, 4000
# PMLB writes categories as whole numbers. These tables' columns of few values are categories.
MOST_LEVELS = {
    "classification/GAMETES_Epistasis_2_Way_20atts_0.4H_EDM_1_1": 3,
    "classification/adult": 42,
    "classification/chess": 3,
    "classification/connect_4": 3,
    "classification/krkopt": 8,
    "classification/mushroom": 12,
    "classification/nursery": 5,
    "regression/1028_SWD": 4,
    "regression/215_2dplanes": 3,
    "regression/344_mv": 3,
}
LEARNERS = {
    "classification": {
        "forest": ensemble.RandomForestClassifier(random_state=0),
        "boosting": lightgbm.LGBMClassifier(n_jobs=1, verbose=-1),
        "linear": linear_model.LogisticRegression(max_iter=1000),
        "knn": neighbors.KNeighborsClassifier(),
    },
    "regression": {
        "forest": ensemble.RandomForestRegressor(random_state=0),
        "boosting": lightgbm.LGBMRegressor(n_jobs=1, verbose=-1),
        "linear": linear_model.Ridge(),
        "knn": neighbors.KNeighborsRegressor(),
    },
}


def scores(folder, name):
    """By learner and way of encoding: AUC or closeness, in points."""
    task, X = name.partition("/")[0], pd.read_csv(folder / f"{name}.tsv.gz", sep="\t")
    categorical = [c for c in X.columns.drop("target") if X[c].nunique() <= MOST_LEVELS[name]]
    X = X.sample(min(len(X), N_TRAIN + N_TEST), random_state=0)
    X, y = X.drop(columns="target").astype(dict.fromkeys(categorical, "category")), X["target"]
    n_train = min(N_TRAIN, len(X) * 2 // 3)

    def encoded(encoder):
        return encoder.fit_transform(X[:n_train], y[:n_train]), encoder.transform(X[n_train:])

    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    shared = {
        "one-hot": encoded(
            make_column_transformer((one_hot, categorical), remainder=StandardScaler())
        ),
        "default": encoded(EncoderSelector(task=task)),
    }
    scorer, found = auc if task == "classification" else closeness, {}
    for kind, learner in LEARNERS[task].items():
        told = {"told the kind": encoded(EncoderSelector(kind, task=task))}
        for way, (known, unseen) in (shared | told).items():
            model = clone(learner).fit(known, y[:n_train])
            found[kind, way] = 100 * scorer(model, unseen, y[n_train:])
    return pd.Series(found)


if __name__ == "__main__":
    table = pd.DataFrame({name: scores(Path(sys.argv[1]), name) for name in MOST_LEVELS}).T
    table.index = [name.partition("/")[2].partition("_Epi")[0] for name in table.index]
    table.loc["mean"] = table.mean()
    table.columns = table.columns.map(", ".join)
    print(table.to_markdown(floatfmt=".2f"))
