"""Scores of several learners on the same repeated folds."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold

from metafeatures.dataset import as_frame
from metafeatures.errors import InputError, unknown_name
from metafeatures.learners.preprocessing import make_preprocessor

Scorer = Callable[[Any, Any, Any], float]
N_SPLITS = 3
N_REPEATS = 3
_SPLITTERS = {"classification": RepeatedStratifiedKFold, "regression": RepeatedKFold}


def auc(model: Any, X: Any, y: ArrayLike) -> float:
    """Area under the ROC curve of each class in ``y`` against the rest, averaged over classes."""
    respond = model.predict_proba if hasattr(model, "predict_proba") else model.decision_function
    response = respond(X)
    if response.ndim == 1:
        response = np.column_stack([-response, response])
    member = np.asarray(y)[:, None] == model.classes_
    inside = member.sum(axis=0)
    pairs = inside * (len(member) - inside)
    wins = (rankdata(response, axis=0) * member).sum(axis=0) - inside * (inside + 1) / 2
    return float(np.mean(wins[pairs > 0] / pairs[pairs > 0]))


def closeness(model: Any, X: Any, y: ArrayLike) -> float:
    """``sd / (sd + RMSE)``: like AUC, 1 when perfect, 0.5 for the mean, and never below 0.

    It orders learners as R² does, but one wild prediction cannot swamp an average over datasets.
    """
    truth = np.asarray(y, dtype=float)
    spread, error = truth.std(), np.sqrt(np.mean((truth - model.predict(X)) ** 2))
    return float(spread / (spread + error)) if error else 1.0


def resolve_scorer(scoring: str | Scorer | None, task: str) -> Scorer:
    """The scorer of that name, or else the task's default."""
    if task not in _SPLITTERS:
        raise unknown_name("task", task, _SPLITTERS)
    own = {"auc": auc, "closeness": closeness}
    if scoring is None:
        return auc if task == "classification" else closeness
    if not isinstance(scoring, str):
        return scoring
    if scoring not in (names := [*own, *get_scorer_names()]):
        raise unknown_name("metric", scoring, names)
    return own.get(scoring) or get_scorer(scoring)


def cross_validated_scores(
    X: Any,
    y: ArrayLike,
    learners: Mapping[str, Any],
    *,
    task: str,
    scoring: str | Scorer | None = None,
    encoder: Any = None,
    n_splits: int = N_SPLITS,
    n_repeats: int = N_REPEATS,
    seed: int = 0,
) -> pd.DataFrame:
    """Each learner's mean score over the folds of each repeat, as repeats x learners.

    The raw table is preprocessed once in each fold, from its training rows, for all learners.
    ``scoring`` is a scikit-learn scorer or its name, higher being better; the default is ``auc``
    for classification and ``closeness`` for regression. Rows without a target are left out.
    """
    scorer = resolve_scorer(scoring, task)
    table, target = _labelled_rows(X, y)
    folds = _SPLITTERS[task](n_splits=n_splits, n_repeats=n_repeats, random_state=seed)
    scores = []
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        for train, test in folds.split(table, target):
            preprocessor = make_preprocessor(encoder)
            known = preprocessor.fit_transform(table.iloc[train], target[train])
            unseen = preprocessor.transform(table.iloc[test])
            models = (clone(learner).fit(known, target[train]) for learner in learners.values())
            scores.append([scorer(model, unseen, target[test]) for model in models])
    by_repeat = np.reshape(scores, (n_repeats, n_splits, len(learners))).mean(axis=1)
    return pd.DataFrame(by_repeat, columns=list(learners)).rename_axis("repeat")


def _labelled_rows(X: Any, y: ArrayLike) -> tuple[pd.DataFrame, np.ndarray]:
    table, target = as_frame(X), pd.Series(y)
    if len(table) != len(target):
        raise InputError(f"The table has {len(table)} rows but the target has {len(target)}.")
    labelled = target.notna().to_numpy()
    return table[labelled], np.asarray(target[labelled].tolist())
