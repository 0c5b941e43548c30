"""Scores of several learners on the same repeated folds."""

import math
import warnings
from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer, get_scorer_names

from metafeatures.arrays import Mask, Matrix, Vector
from metafeatures.dataset import Task, read_labelled
from metafeatures.dataset.copies import copy_groups
from metafeatures.dataset.labelled import Labelled
from metafeatures.dataset.schema import Schema
from metafeatures.errors import InputError, unknown_name
from metafeatures.learners.folds import Split, make_splits
from metafeatures.learners.preprocessing import make_preprocessor
from metafeatures.numerics import column_aucs

Scorer = Callable[[Any, Any, Any], float]
N_SPLITS = 4
ENOUGH_TESTED = 2000
SUPERVISED_TASKS = ("classification", "regression")


def auc(model: Any, X: Any, y: ArrayLike) -> float:
    """Area under the ROC curve of each class in ``y`` against the rest, averaged over classes."""
    respond = model.predict_proba if hasattr(model, "predict_proba") else model.decision_function
    return auc_of(np.asarray(y)[:, None] == model.classes_, respond(X))


def auc_of(member: Mask, response: Matrix) -> float:
    """`auc`, where `member` is rows x classes. A 1-D response is that of the second class."""
    if response.ndim == 1:
        response = np.column_stack([-response, response])
    areas = column_aucs(member, response)
    return float(areas.mean()) if len(areas) else np.nan


def closeness(model: Any, X: Any, y: ArrayLike) -> float:
    """``sd / (sd + RMSE)``: like AUC, 1 when perfect, 0.5 for the mean, and never below 0.

    It orders learners as R² does, but one wild prediction cannot swamp an average over datasets.
    """
    return closeness_of(np.asarray(y, dtype=float), model.predict(X))


def closeness_of(truth: Vector, predicted: Vector) -> float:
    """`closeness`, of predictions at hand."""
    spread, error = truth.std(), np.sqrt(np.mean((truth - predicted) ** 2))
    return float(spread / (spread + error)) if error else 1.0


def resolve_scorer(scoring: str | Scorer | None, task: str) -> Scorer:
    """The scorer of that name, or else the task's default."""
    if task not in SUPERVISED_TASKS:
        raise unknown_name("task", task, SUPERVISED_TASKS)
    own = {"auc": auc, "closeness": closeness}
    if scoring is None:
        return auc if task == "classification" else closeness
    if not isinstance(scoring, str):
        return scoring
    if scoring not in (names := [*own, *get_scorer_names()]):
        raise unknown_name("metric", scoring, names)
    return own.get(scoring) or get_scorer(scoring)


def scoring_splits(
    labelled: Labelled,
    n_splits: int = N_SPLITS,
    n_repeats: int = 1,
    enough_tested: float = ENOUGH_TESTED,
    seed: int = 0,
) -> list[Split]:
    """The folds of `cross_validated_scores`, one repeat after another."""
    y, stratified = labelled.target.values, labelled.target.task == "classification"
    groups = copy_groups(labelled.table, y)
    splits = make_splits(
        y, groups, stratified=stratified, n_splits=n_splits, n_repeats=n_repeats, seed=seed
    )
    if len(splits) < n_splits * n_repeats:
        raise InputError(f"{n_splits} folds need as many different rows.")
    n_used = math.ceil(n_splits * min(1, enough_tested / len(y)))
    return [split for number, split in enumerate(splits) if number % n_splits < n_used]


def cross_validated_scores(
    X: Any,
    y: ArrayLike,
    learners: Mapping[str, Any],
    *,
    task: str,
    scoring: str | Scorer | None = None,
    encoder: Any = None,
    n_splits: int = N_SPLITS,
    n_repeats: int = 1,
    enough_tested: float = ENOUGH_TESTED,
    seed: int = 0,
) -> pd.DataFrame:
    """Each learner's mean score over the folds of each repeat, as repeats x learners.

    The raw table is preprocessed once in each fold, from its training rows, for all learners.
    Copies of a row share a fold. A repeat ends once ``enough_tested`` rows have been scored, since
    a large table needs fewer folds for the same noise. ``scoring`` is a scikit-learn scorer or its
    name, higher being better; the default is ``auc`` for classification and ``closeness`` for
    regression. Rows without a target are left out.
    """
    scorer = resolve_scorer(scoring, task)
    labelled = read_labelled(X, y, cast("Task", task))
    # Typed once, since a fold alone may hold too little of a column to tell what it is.
    typed, target = Schema(labelled.frame).read(labelled.frame), labelled.y
    table = typed.astype(dict.fromkeys(typed.select_dtypes(object), "category"))
    splits = scoring_splits(labelled, n_splits, n_repeats, enough_tested, seed)
    scores = []
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for train, test in splits:
            preprocessor = make_preprocessor(encoder, task=task, seed=seed)
            known = preprocessor.fit_transform(table.iloc[train], target[train])
            unseen = preprocessor.transform(table.iloc[test])
            models = (clone(learner).fit(known, target[train]) for learner in learners.values())
            scores.append([scorer(model, unseen, target[test]) for model in models])
    by_repeat = np.reshape(scores, (n_repeats, -1, len(learners))).mean(axis=1)
    return pd.DataFrame(by_repeat, columns=list(learners)).rename_axis("repeat")
