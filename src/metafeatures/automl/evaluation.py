"""Fit one configuration on each fold. This is the part that runs in the workers."""

import math
import time
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cloudpickle
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.automl.models.base import Fitting, Model
from metafeatures.automl.preprocessing import Preprocessor, built_in_steps, fit_steps, own_steps
from metafeatures.automl.problem import Fold, Problem
from metafeatures.automl.space import PREPROCESSING, Configuration, Learner, section
from metafeatures.dataset.rows import stratified_sample
from metafeatures.dataset.target import Target

CACHE_BYTES = 200_000_000
FITTING_SHARE = 0.85  # Of a trial's time; the rest is for predicting.


@dataclass(frozen=True, eq=False)
class Request:
    """A trial on a ``share`` of the training rows or, if ``final``, one fit to every row."""

    number: int
    configuration: Configuration
    share: float = 1.0
    seconds: float = math.inf
    """The time that learners which keep time should aim for."""
    final: bool = False


class FittedPipeline(NamedTuple):
    preprocessor: Preprocessor
    model: Model


class Evaluation(NamedTuple):
    response: Matrix
    """For the validation rows of each fold in turn."""
    pipelines: bytes
    """A pickled list of `FittedPipeline`, which is only opened if the ensemble takes it."""
    learned: dict[str, float]


class _Prepared(NamedTuple):
    preprocessor: Preprocessor
    X: Any
    y: NDArray[Any]
    validation: tuple[Any, NDArray[Any]] | None


@dataclass(eq=False)
class Evaluator:
    """Answers requests, and keeps the preprocessed folds that it used last."""

    problem: Problem
    folds: list[Fold]
    learners: Mapping[str, Learner]
    preprocessing: Any = "full"
    """The name of a preset, or the user's transformer."""
    subsample_first: bool = True
    seed: int = 0
    _cache: dict[str, _Prepared] = field(default_factory=dict)

    def __call__(self, request: Request) -> Evaluation:
        with warnings.catch_warnings(action="ignore"):  # A poor configuration shows in its score.
            pipelines, unseen = zip(*self._fit(request), strict=True)
            learned = pd.DataFrame([model.learned for _, model in pipelines])
            responses = []
            for position, ((_, model), X) in enumerate(zip(pipelines, unseen, strict=True)):
                # A fold that chose its own round would flatter learners that stop early.
                others = learned.drop(position).mean().dropna()
                responses.append(model.validate(X, others.get("rounds")))
        if not np.isfinite(response := np.vstack(responses)).all():
            raise ValueError("Some of its predictions are NaN or infinite.")
        means = {str(name): float(mean) for name, mean in learned.mean().items()}
        return Evaluation(response, cloudpickle.dumps(pipelines), means)

    def _fit(self, request: Request) -> Iterator[tuple[FittedPipeline, Any]]:
        """Each fold's pipeline and validation rows. A final one is tried on a few of its own."""
        deadline = time.monotonic() + FITTING_SHARE * request.seconds
        name = request.configuration["learner"]
        settings = section(request.configuration, PREPROCESSING)
        if settings.get("encoding") == "advice":
            settings["kind"] = self.learners[name].kind
        is_coded = settings.get("encoding") == "native" and not settings.get("pca")
        n_coded = self.problem.X.select_dtypes("category").shape[1] if is_coded else 0
        positions = [None] if request.final else range(len(self.folds))
        for done, position in enumerate(positions):
            preprocessor, X, y, validation = self._prepared(settings, position, request.share)
            now = time.monotonic()
            until = now + (deadline - now) / (len(positions) - done)
            model = self.learners[name].build(**section(request.configuration, name))
            model.fit(
                Fitting(X, y, self.problem.classes, self.seed + done, validation, until, n_coded)
            )
            yield FittedPipeline(preprocessor, model), validation[0] if validation else X[:100]

    def _prepared(self, settings: dict[str, Any], position: int | None, share: float) -> _Prepared:
        first = share if self.subsample_first else 1.0
        key = repr((sorted(settings.items()), position, first))
        prepared = self._cache.pop(key, None) or self._prepare(key, settings, position, first)
        self._cache[key] = prepared
        while sum(8 * math.prod(kept.X.shape) for kept in self._cache.values()) > CACHE_BYTES:
            del self._cache[next(iter(self._cache))]
        # Indexing copies, so a learner that writes to its input cannot spoil the cache.
        rows = self._subsample(prepared.y, share / first)
        X = prepared.X.iloc[rows] if hasattr(prepared.X, "iloc") else prepared.X[rows]
        return prepared._replace(X=X, y=prepared.y[rows])

    def _prepare(
        self, key: str, settings: dict[str, Any], position: int | None, share: float
    ) -> _Prepared:
        problem = self.problem
        train = np.arange(len(problem.y)) if position is None else self.folds[position].train
        train = train[self._subsample(problem.y[train], share)]
        X, labels = problem.X.iloc[train], problem.labels[train]
        if not isinstance(self.preprocessing, str):
            steps = own_steps(self.preprocessing, settings, self.seed)
        elif self.preprocessing == "none":
            steps = []
        else:
            steps = built_in_steps(settings, X, labels, problem.task, self.seed)
        steps, X, labels = fit_steps(steps, X, labels)
        preprocessor, validation = Preprocessor(key, steps), None
        if position is not None:
            rows = self.folds[position].validation
            validation = preprocessor.transform(problem.X.iloc[rows]), problem.y[rows]
        y = labels if problem.classes is None else problem.classes.searchsorted(labels)
        return _Prepared(preprocessor, X.tocsr() if hasattr(X, "tocsr") else X, y, validation)

    def _subsample(self, y: NDArray[Any], share: float) -> NDArray[Any]:
        if share == 1:
            return np.arange(len(y))
        size = max(2, round(share * len(y)), 0 if self.problem.classes is None else len(set(y)))
        rng = np.random.default_rng(self.seed)
        return stratified_sample(Target(self.problem.task, y), size, rng)
