"""The transformer that follows encoder advice."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin, is_classifier, is_regressor
from sklearn.utils.validation import _check_feature_names_in, check_is_fitted

from metafeatures.arrays import Matrix
from metafeatures.dataset import ColumnType, Dataset, Task
from metafeatures.encoders.advice import advise
from metafeatures.errors import InputError
from metafeatures.learners import make_preprocessor
from metafeatures.learners.estimator import RawTableEstimator, as_table


class EncoderSelector(TransformerMixin, RawTableEstimator):  # type: ignore[misc]
    """Turns a raw table into numbers, with an encoder chosen for each categorical column.

    Numbers and dates come first in the output, median-filled and standardised. A gap is a level,
    and a new level is no error. `fit_transform` keeps each row's own target out of its encoding,
    so it differs from `fit` then `transform`: use it on training rows, as a `Pipeline` does.

    Parameters
    ----------
    learner
        What the output is for: `forest`, `boosting`, `linear`, `knn`, `any`, or an estimator.
    level
        `dataset` picks one encoder for the table, and `column` one for each column.
    metric
        The rules aim at `auc` or `balanced_accuracy`.
    overrides
        Column name to encoder, or to `drop`. A column of numbers named here is taken as codes.
    try_top
        Cross-validate the rules' choice and two other encoders, and keep the best.
    task, types, seed
        See `Dataset`. By default, the task is that of `learner`, or else what `y` suggests.

    Attributes
    ----------
    choices_ : DataFrame
        For each categorical column, its `levels`, its `encoder`, and `why`: the rule that fired.
    rules_ : DataFrame
        The rules that were used, with their support, gain and stability.
    trials_ : Series or None
        The score of each candidate that was tried.
    notes_ : list of str
        Columns that were left out, and where the advice goes beyond its evidence.
    """

    def __init__(
        self,
        learner: Any = "any",
        *,
        level: str = "dataset",
        metric: str = "auc",
        overrides: Mapping[Any, str] | None = None,
        try_top: bool = False,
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
        if y is None:
            raise InputError("EncoderSelector requires y to be passed, but the target y is None.")
        frame, target = as_table(X), y if hasattr(y, "dtype") else np.asarray(y, dtype=object)
        types: dict[Any, ColumnType] = dict.fromkeys(self.overrides or {}, "categorical")
        types |= self.types or {}
        data = Dataset(frame, target, task=self._task(), types=types, seed=self.seed)
        if data.n_rows < len(frame):
            raise InputError(f"{len(frame) - data.n_rows:,} rows have no target. Leave them out.")
        advice = advise(
            data,
            self.learner,
            level=self.level,
            metric=self.metric,
            overrides=self.overrides,
            try_top=self.try_top,
        )

        left_out = [note for note in data.notes if note.startswith("Left out")]
        labels = data.classes[data.target] if len(data.classes) else data.target
        self.preprocessor_ = make_preprocessor(advice.encoder).set_params(types__types=types)
        encoded = self.preprocessor_.fit_transform(frame, labels[np.argsort(data.row_numbers)])
        self.choices_, self.rules_ = advice.columns, advice.rules.to_frame()
        self.trials_, self.notes_ = advice.trials, [*left_out, *advice.notes]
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
