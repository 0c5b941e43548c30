"""What an estimator's `fit` is given: a table with its target, and the user's own estimators."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier, is_regressor
from sklearn.utils.validation import column_or_1d

from metafeatures.dataset import ColumnType, Task, read_labelled
from metafeatures.dataset.labelled import Labelled
from metafeatures.errors import InputError
from metafeatures.learners.estimator import as_table


def read_training(
    X: Any, y: Any, task: Task | None, types: Mapping[Any, ColumnType] | None = None
) -> Labelled:
    """`read_labelled`, with the errors and warnings that scikit-learn expects of an estimator."""
    if y is None:
        raise InputError("Fitting requires y to be passed, but the target y is None.")
    is_column = isinstance(y, str | pd.DataFrame) or (hasattr(y, "dtype") and np.ndim(y) == 1)
    y = y if is_column else column_or_1d(np.asarray(y, dtype=object), warn=True)
    return read_labelled(as_table(X), y, task, types)


def name_estimators(
    given: Any, task: Task, what: str, spell: Callable[[str], str] = str
) -> dict[str, Any]:
    """By name, the items of a dictionary, or of a list of estimators, names or (name, estimator).

    An estimator without a name gets that of its class, as `spell` writes it, and a number if
    several share it. `what` is the caller's word for one of them.

    >>> from sklearn.linear_model import Ridge
    >>> list(name_estimators([Ridge(), Ridge(), ("mine", Ridge())], "regression", "expert"))
    ['Ridge_1', 'Ridge_2', 'mine']
    """
    items = given.items() if isinstance(given, Mapping) else given
    items = list(items) if isinstance(given, Mapping | list | tuple) else [given]
    if not items:
        raise InputError(f"{what}s is empty. Give at least one, or leave it at None.")
    classes = [None if _is_named(item) else spell(_class_name(item)) for item in items]
    counts, seen, named = Counter(classes), Counter[str](), {}
    for item, kind in zip(items, classes, strict=True):
        if kind is None:
            name, estimator = (item, item) if isinstance(item, str) else item
        else:
            seen[kind] += 1
            name, estimator = f"{kind}_{seen[kind]}" if counts[kind] > 1 else kind, item
        if str(name) in named:
            raise InputError(f"Two {what}s are called {name!r}. Name them in a dictionary.")
        named[str(name)] = estimator
        if not isinstance(estimator, str):
            _check_estimator(name, estimator, task, what)
    return named


def _check_estimator(name: str, estimator: Any, task: Task, what: str) -> None:
    has_methods = all(hasattr(estimator, method) for method in ("fit", "predict", "get_params"))
    if isinstance(estimator, type) or not has_methods:
        raise InputError(f"Each {what} must be an estimator instance, and {estimator!r} is not.")
    is_other_kind = is_regressor if task == "classification" else is_classifier
    if hasattr(estimator, "__sklearn_tags__") and is_other_kind(estimator):
        raise InputError(f"The {what} {name!r} is not for {task}.")


def _is_named(item: object) -> bool:
    return isinstance(item, str) or (isinstance(item, tuple | list) and len(item) == 2)


def _class_name(estimator: Any) -> str:
    steps = getattr(estimator, "steps", None)
    return _class_name(steps[-1][1]) if steps else type(estimator).__name__
