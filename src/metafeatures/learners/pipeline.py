"""A learner behind its preprocessing, which takes a table and a target as people have them."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.pipeline import Pipeline

from metafeatures.dataset import ColumnType, Task
from metafeatures.dataset.labelled import Labelled
from metafeatures.learners.estimator import as_table
from metafeatures.learners.preprocessing import make_preprocessor
from metafeatures.learners.training import read_training


class TablePipeline(Pipeline):  # type: ignore[misc]
    """A `Pipeline` that reads `y` as `Dataset` does: by index label, and without missing values.

    `y` may name a column of the table. `target` is the column to take when there is no `y`.
    """

    def __init__(
        self,
        steps: list[tuple[str, Any]],
        *,
        target: str | None = None,
        transform_input: list[str] | None = None,
        memory: Any = None,
        verbose: bool = False,
    ) -> None:
        super().__init__(steps, transform_input=transform_input, memory=memory, verbose=verbose)
        self.target = target

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        labelled = self._labelled(X, y)
        super().fit(labelled.frame, labelled.y, **params)
        return self

    def score(self, X: Any, y: Any = None, sample_weight: Any = None, **params: Any) -> float:
        labelled = self._labelled(X, y)
        weights = None if sample_weight is None else np.asarray(sample_weight)[labelled.rows]
        return float(super().score(as_table(X).iloc[labelled.rows], labelled.y, weights, **params))

    def _labelled(self, X: Any, y: Any) -> Labelled:
        types = self.get_params().get("preprocessing__types__types")
        return read_training(X, self.target if y is None else y, _task_of(self), types)


def with_preprocessing(
    learner: Any,
    encoder: Any = None,
    *,
    seed: int = 0,
    types: Mapping[Any, ColumnType] | None = None,
    target: str | None = None,
) -> TablePipeline:
    """A copy of any scikit-learn estimator, as a pipeline that takes the raw table."""
    preprocessor = make_preprocessor(encoder, task=_task_of(learner), seed=seed)
    preprocessor.set_params(types__types=types)
    steps = [("preprocessing", preprocessor), ("learner", clone(learner))]
    return TablePipeline(steps, target=target)


def _task_of(learner: Any) -> Task | None:
    if is_classifier(learner):
        return "classification"
    return "regression" if is_regressor(learner) else None
