"""The model-based measures of a tree that the caller has fitted."""

from typing import Any

import pandas as pd

from metafeatures.catalogue import groups
from metafeatures.dataset import Dataset, Task
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Hyperparameters, Measures, Summaries, make_plan
from metafeatures.extraction.single import extract_planned


def extract_from_tree(
    model: Any,
    *,
    measures: Measures = "model-based",
    summaries: Summaries = "curated",
    summary_params: Hyperparameters | None = None,
    timed: bool = False,
) -> "pd.Series[Any]":
    """Describe a fitted scikit-learn decision tree, for classification or regression.

    The other arguments and the result are those of `extract`. Only model-based measures apply.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit([[1], [2], [3]], ["a", "b", "a"])
    >>> extract_from_tree(model, measures=["leaves", "tree_depth.max"])
    leaves            3.0
    tree_depth.max    2.0
    dtype: float64
    """
    plan = make_plan(measures, summaries, None, summary_params)
    if others := [name for name in plan.steps if name not in groups()["model-based"]]:
        raise InputError(f"A fitted tree has only model-based measures, and not {others[0]}.")
    series = extract_planned(plan, tree_dataset(model), timed=timed)
    del series.attrs["table"]
    return series


def tree_dataset(model: Any) -> Dataset:
    """A stand-in dataset on which the model-based measures, and no others, describe `model`."""
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

    from metafeatures.shared.trees import adopt_tree

    if not isinstance(model, DecisionTreeClassifier | DecisionTreeRegressor):
        raise InputError(f"Expected a scikit-learn decision tree, not {type(model).__name__}.")
    if not hasattr(model, "tree_"):
        raise InputError("The tree is not fitted yet.")
    if model.n_outputs_ > 1:
        raise InputError(f"The tree must have one target, but it has {model.n_outputs_}.")
    task: Task = "classification" if isinstance(model, DecisionTreeClassifier) else "regression"
    data = Dataset([[0]], [0], task=task)
    adopt_tree(data, model)
    return data
