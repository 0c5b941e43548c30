"""The transformer that follows encoder advice."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin, is_classifier, is_regressor
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from metafeatures.arrays import Matrix
from metafeatures.dataset import ColumnType, Dataset, Task
from metafeatures.encoders.advice import TryTop, advise
from metafeatures.errors import InputError
from metafeatures.learners import make_preprocessor
from metafeatures.learners.estimator import RawTableEstimator, as_table
from metafeatures.learners.training import read_training


class EncoderSelector(TransformerMixin, RawTableEstimator):  # type: ignore[misc]
    """Turns a raw table into numbers, with an encoder chosen for each categorical column.

    Rules narrow the choice to a few encoders, and a quick trial on the training rows settles it.
    Numbers and dates come first in the output, median-filled and standardised. "Missing" is a
    level, and a new level is no error. `fit_transform` keeps each row's own target out of its
    encoding, so it differs from `fit` then `transform`: use it on training rows, as a `Pipeline`
    does.

    Parameters
    ----------
    learner
        What the output is for: `forest`, `boosting`, `linear`, `knn`, `any`, or an estimator.
    level
        `dataset` picks one encoder for the table, and `column` one for each column.
    metric
        `auc` or `balanced_accuracy`, for classes. Regression is judged by sd / (sd + RMSE).
    overrides
        Column name to encoder, or to `drop`. A column of numbers named here is taken as codes.
    try_top
        `"quick"` tries the rules' shortlist with small learners, within a fixed amount of work.
        `True` tries it in 5 folds of up to 10,000 rows, with `learner` itself if that is an
        estimator. `False` leaves the choice to the rules.
    task, types, seed
        See `Dataset`. By default, the task is that of `learner`, or else what `y` suggests.

    Attributes
    ----------
    choices_ : DataFrame
        For each categorical column, its `levels`, its `encoder`, and `why`: the rule that fired.
    rules_ : DataFrame
        The rules that were used, with their support, gain and stability.
    trials_ : Series or None
        The held-out score of each candidate that was tried, starting with the rules' own.
    notes_ : list of str
        Columns that were left out, and why there was no trial.
    """

    def __init__(
        self,
        learner: Any = "any",
        *,
        level: str = "dataset",
        metric: str = "auc",
        overrides: Mapping[Any, str] | None = None,
        try_top: TryTop = "quick",
        task: Task | None = None,
        types: Mapping[Any, ColumnType] | None = None,
        seed: int = 0,
    ) -> None:
        self.learner = learner
        self.level = level
        self.metric = metric
        self.overrides = overrides
        self.try_top = try_top
        self.task = task
        self.types = types
        self.seed = seed

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        types: dict[Any, ColumnType] = dict.fromkeys(self.overrides or {}, "categorical")
        types |= self.types or {}
        table = as_table(X)
        labelled = read_training(table, y, self._task(), types)
        if unlabelled := len(table) - len(labelled.rows):
            raise InputError(f"{unlabelled:,} rows have no target. Leave them out.")
        data = Dataset(
            labelled.frame, labelled.y, task=labelled.target.task, types=types, seed=self.seed
        )
        advice = advise(
            data,
            self.learner,
            level=self.level,
            metric=self.metric,
            overrides=self.overrides,
            try_top=self.try_top,
        )
        self.preprocessor_ = make_preprocessor(advice.encoder).set_params(types__types=types)
        encoded = self.preprocessor_.fit_transform(labelled.frame, labelled.y)
        self.choices_, self.rules_ = advice.columns, advice.rules.to_frame()
        self.trials_, self.notes_ = advice.trials, [*labelled.notes, *advice.notes]
        return np.asarray(encoded, dtype=float)

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return np.asarray(self.preprocessor_.transform(as_table(X)), dtype=float)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        _check_feature_names_in(self, input_features)
        return np.asarray(self.preprocessor_.get_feature_names_out(), dtype=object)

    def _task(self) -> Task | None:
        if self.task or not hasattr(self.learner, "__sklearn_tags__"):
            return self.task
        if is_classifier(self.learner):
            return "classification"
        return "regression" if is_regressor(self.learner) else None
