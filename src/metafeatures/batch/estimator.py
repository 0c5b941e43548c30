"""Extraction as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from metafeatures.arrays import Matrix
from metafeatures.batch.rows import compute_rows
from metafeatures.batch.sources import Source, list_sources
from metafeatures.catalogue import Cost
from metafeatures.dataset import DEFAULT_MAX_ROWS, Task
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Hyperparameters, Measures, Summaries, make_plan


class MetaFeatureExtractor(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn a collection of datasets into a table with a row of meta-features for each.

    A sample is one dataset: an `(X, y)` pair, a table, a file or a `Dataset`. The parameters are
    those of `extract_many`, except that without `n_jobs` the work stays in this process. Fitting
    reads no data. It fixes the list of measures, so a model that was fitted on `curated` keeps
    its columns when the curated set changes.

    Attributes
    ----------
    measures_ : dict
        The name and definition version of each measure that it was fitted with.

    Examples
    --------
    >>> datasets = [([[1], [2], [3]], ["a", "b", "a"]), ([[1, 5], [2, 6]], ["a", "b"])]
    >>> MetaFeatureExtractor(["nr_inst", "nr_attr"]).fit_transform(datasets).tolist()
    [[3.0, 1.0], [2.0, 2.0]]
    """

    def __init__(
        self,
        measures: Measures = "curated",
        summaries: Summaries = "curated",
        *,
        params: Hyperparameters | None = None,
        summary_params: Hyperparameters | None = None,
        max_cost: Cost | None = None,
        target: str | int | None = None,
        task: Task | None = None,
        seed: int = 0,
        max_rows: int | None = DEFAULT_MAX_ROWS,
        n_jobs: int | None = None,
    ) -> None:
        self.measures = measures
        self.summaries = summaries
        self.params = params
        self.summary_params = summary_params
        self.max_cost = max_cost
        self.target = target
        self.task = task
        self.seed = seed
        self.max_rows = max_rows
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[Any] | None = None, y: Any = None) -> Self:
        """Fix the measures and the output columns."""
        plan = make_plan(
            self.measures, self.summaries, self.params, self.summary_params, self.max_cost
        )
        if plan.has_whole_vectors:
            raise InputError("A table of meta-features needs at least one summary.")
        self._plan = plan
        self.measures_ = {name: step.measure.version for name, step in plan.steps.items()}
        return self

    def transform(self, X: Iterable[Any]) -> Matrix:
        """A row per dataset, with NaN where a measure is undefined."""
        check_is_fitted(self)
        settings = {"task": self.task, "seed": self.seed, "max_rows": self.max_rows}
        sources = list_sources(X, Source(None, None, self.target, settings))
        workers = None if self.n_jobs is None else {"n_jobs": self.n_jobs}
        rows = []
        for row in compute_rows(sources, self._plan, workers=workers):
            if row.values is None:
                raise InputError(f"Dataset {row.name!r} has no values: {row.error}")
            rows.append(row.values.to_numpy())
        return np.array(rows, float).reshape(len(rows), len(self._plan.names))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the output columns."""
        check_is_fitted(self)
        return np.array(self._plan.names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        return tags
