"""The two estimators."""

import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import psutil
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from metafeatures.arrays import Matrix
from metafeatures.automl.archive import Archive, Trial
from metafeatures.automl.budget import Budget
from metafeatures.automl.ensemble import blend
from metafeatures.automl.evaluation import Evaluator
from metafeatures.automl.first_trials import first_trials
from metafeatures.automl.metric import Metric
from metafeatures.automl.problem import Problem, VaryingColumns, affordable_cv, make_folds
from metafeatures.automl.schedule import Schedule
from metafeatures.automl.search import Search
from metafeatures.automl.settings import PRESETS, check_parameters, make_space
from metafeatures.automl.space import Configuration, Space
from metafeatures.automl.target import as_problem_target
from metafeatures.dataset import ColumnType, Task
from metafeatures.dataset.copies import copy_groups
from metafeatures.dataset.schema import find_columns
from metafeatures.errors import InputError
from metafeatures.learners.estimator import as_table, record_columns
from metafeatures.learners.training import read_training
from metafeatures.running.runner import worker_count

MIN_TIMEOUT = 2.0

_DETAILS = """

    Parameters
    ----------
    runtime
        Seconds for the whole of `fit`. With neither this, `max_trials` nor `stop`, the search is
        the portfolio and one pass of Hyperband.
    max_trials
        How many trials to run. Without a `runtime`, a seed then gives the same model each time.
    metric
        A scikit-learn scorer or its name, `auc` or `closeness`. By default, accuracy or RMSE.
    preset
        `default`, or `mlr3automl` for the behaviour of that R package.
    learners
        A list of names and estimators, or a dictionary that names them.
    preprocessing
        `full`, `stability`, `none`, or a transformer or pipeline that takes the raw table.
    search_space
        More dimensions, as for `RandomizedSearchCV`: `{"forest__max_depth": [4, 8]}`.
    config_transform
        A function that gives the configuration to run in place of each one drawn.
    cv
        A number of folds, the share of a holdout, or a splitter. By default, what time allows.
    portfolio
        `static`; `nearest`, to weight it by meta-features; a list of configurations; or None.
    min_share
        The least share of the rows that Hyperband may use. At 1, every trial gets them all.
    ensemble_size
        The steps of greedy selection: 25 by default, and 1 for the best single model.
    learner_timeout, memory_limit
        Seconds and bytes at which a trial is killed. By default, 40% of the runtime, and
        each worker's part of half the machine's memory.
    stop
        A function of the archive so far, which ends the search by returning True.
    n_jobs, client
        The number of worker processes; or a Dask client or a scheduler's address.
    types, seed, progress
        Column types, as for `Dataset`; the seed; and whether to show a progress bar.

    Attributes
    ----------
    leaderboard_ : DataFrame
        The trials that finished, best first, with each one's `weight` in the ensemble.
    archive_ : DataFrame
        Every trial, with its `status`, `score`, `seconds`, `error` and `configuration`.
    best_params_ : dict
        The configuration at the top of the leaderboard.
    validation_score_ : float
        The ensemble's score on the rows that chose it, so it is optimistic.
    metric_ : str
        The name of the metric. Higher is always better.
    notes_ : list of str
        The validation that was used, what was left out, and any warnings.
    """


class _AutoML(BaseEstimator):  # type: ignore[misc]
    _task: ClassVar[Task]
    _columns_used: VaryingColumns | None

    def __init__(
        self,
        runtime: float | None = None,
        *,
        max_trials: int | None = None,
        metric: Any = None,
        preset: str = "default",
        learners: Any = None,
        preprocessing: Any = "full",
        search_space: Mapping[str, Any] | None = None,
        config_transform: Callable[[Configuration], Configuration] | None = None,
        cv: Any = None,
        portfolio: str | list[Configuration] | None = "static",
        min_share: float = 0.1,
        ensemble_size: int | None = None,
        learner_timeout: float | None = None,
        memory_limit: int | None = None,
        stop: Callable[[pd.DataFrame], bool] | None = None,
        n_jobs: int | None = None,
        client: Any = None,
        types: Mapping[Any, ColumnType] | None = None,
        seed: int = 0,
        progress: bool = True,
    ) -> None:
        self.runtime = runtime
        self.max_trials = max_trials
        self.metric = metric
        self.preset = preset
        self.learners = learners
        self.preprocessing = preprocessing
        self.search_space = search_space
        self.config_transform = config_transform
        self.cv = cv
        self.portfolio = portfolio
        self.min_share = min_share
        self.ensemble_size = ensemble_size
        self.learner_timeout = learner_timeout
        self.memory_limit = memory_limit
        self.stop = stop
        self.n_jobs = n_jobs
        self.client = client
        self.types = types
        self.seed = seed
        self.progress = progress

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Search, and keep the best ensemble. Rows of one of the `groups` share a fold."""
        start = time.monotonic()
        self.__dict__.pop("ensemble_", None)  # A fit that fails must not leave an old model behind.
        check_parameters(self.get_params(deep=False))
        preset = PRESETS[self.preset]
        space, others = make_space(
            self._task, preset, self.learners, self.search_space, self.preprocessing
        )
        problem, groups = self._read(X, y, groups)
        search = self._plan(problem, space, groups, start)
        members = search.run(first_trials(self.portfolio, others, search))
        self._record(search, members)
        for problem_found in search.problems:
            warnings.warn(problem_found, UserWarning, stacklevel=2)
        return self

    def _read(self, X: Any, y: Any, groups: Any) -> tuple[Problem, Any]:
        frame, labelled = as_table(X), read_training(X, y, self._task, self.types)
        target, classes = as_problem_target(labelled.target)
        record_columns(self, labelled.frame)
        self._columns = labelled.frame.columns
        if groups is not None and len(groups := np.asarray(groups)) != len(frame):
            raise InputError(f"X has {len(frame):,} rows, but groups has {len(groups):,}.")
        if len(target) < len(frame) and isinstance(self.cv, list | tuple):
            raise InputError("Some rows have no target, so the splits in cv would not fit.")
        if self.preprocessing in ("full", "stability"):
            self._columns_used = VaryingColumns(labelled.frame, self.types)
            table, self.notes_ = self._columns_used.read(labelled.frame), list(labelled.notes)
            if constant := self._columns_used.constant:
                self.notes_.append(f"Left out as constant: {', '.join(constant)}.")
        else:
            self._columns_used = None
            table = frame.iloc[labelled.rows].drop(columns=y if isinstance(y, str) else [])
            self.notes_ = [note for note in labelled.notes if not note.startswith("Left out")]
        if classes is not None:
            self.classes_ = classes
        problem = Problem(table, target, classes, copy_groups(labelled.table, target))
        return problem, None if groups is None else groups[labelled.rows]

    def _plan(self, problem: Problem, space: Space, groups: Any, start: float) -> Search:
        preset, n_workers = (
            PRESETS[self.preset],
            worker_count(1 if self.n_jobs is None else self.n_jobs),
        )
        cv = self.cv
        if cv is None:
            cv = preset.cv or affordable_cv(problem, self.runtime and self.runtime * n_workers)
        folds = make_folds(problem, cv, groups, self.seed)
        validated = np.concatenate([fold.validation for fold in folds])
        how = f"{len(folds)} folds" if folds[1:] else f"a holdout of {len(validated):,} rows"
        self.notes_.append(f"Validated on {how}.")

        timeout = self.learner_timeout
        if timeout is None and self.runtime:
            timeout = max(MIN_TIMEOUT, preset.timeout_share * self.runtime)
        trained = sum(len(fold.train) for fold in folds)
        passes = trained / len(problem.y)
        # The few rows of an early or a lone fold make a model that would only dilute the refit.
        is_partition = np.array_equal(np.sort(validated), np.arange(len(problem.y)))
        budget = Budget(
            start, self.runtime, timeout, n_workers, trained // len(folds), passes, problem.work
        )
        size = self.ensemble_size or preset.ensemble_size
        archive = Archive(Metric(self.metric, problem, validated), size, smooth=preset.adaptive)
        schedule = Schedule(
            space,
            archive,
            budget,
            np.random.default_rng(self.seed),
            preset.adaptive,
            self.min_share,
            self.max_trials,
            self.config_transform,
            self.stop,
        )
        evaluator = Evaluator(
            problem, folds, space.learners, self.preprocessing, preset.adaptive, self.seed
        )
        memory_limit = self.memory_limit
        if memory_limit is None and self.client is None:
            memory_limit = psutil.virtual_memory().total // (2 * n_workers)
        workers = {"n_jobs": n_workers, "client": self.client, "memory_limit": memory_limit}
        return Search(evaluator, schedule, workers, self.progress, preset.adaptive and is_partition)

    def _record(self, search: Search, members: dict[Trial, float]) -> None:
        metric = search.archive.metric
        self.archive_ = search.archive.to_frame()
        board = self.archive_.loc[self.archive_["status"] == "ok"]
        weights = pd.Series({trial.request.number: weight for trial, weight in members.items()})
        board = board.assign(weight=weights.reindex(board.index, fill_value=0.0))
        board = board.sort_values(["score", "weight"], ascending=False, kind="stable")
        self.leaderboard_ = board[
            ["learner", "score", "weight", "share", "seconds", "configuration"]
        ]
        self.best_params_ = dict(board["configuration"].iloc[0])
        responses = [trial.response for trial in members]
        self.validation_score_ = metric(blend(responses, np.asarray(weights, float)))
        self.metric_ = metric.name
        self.notes_ += search.notes + search.problems
        self.ensemble_ = search.ensemble(members)

    def _respond(self, X: Any) -> Matrix:
        check_is_fitted(self, "ensemble_")
        frame = as_table(X)
        if frame.empty:
            return np.empty((0, len(getattr(self, "classes_", [0]))))
        if self._columns_used:
            return self.ensemble_.respond(self._columns_used.read(frame))
        names = list(map(str, self._columns))
        frame = frame.iloc[:, find_columns(frame, names, names)]
        return self.ensemble_.respond(frame.set_axis(self._columns, axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.non_deterministic = self.runtime is not None
        return tags


class AutoMLClassifier(ClassifierMixin, _AutoML):  # type: ignore[misc]
    __doc__ = (
        "Finds an ensemble that predicts classes from a raw table, in a given time." + _DETAILS
    )
    _task = "classification"

    def predict_proba(self, X: Any) -> Matrix:
        """A column for each of `classes_`."""
        response = self._respond(X)
        return np.asarray(response / response.sum(axis=1, keepdims=True))

    def predict(self, X: Any) -> NDArray[Any]:
        """The most probable class of each row."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


class AutoMLRegressor(RegressorMixin, _AutoML):  # type: ignore[misc]
    __doc__ = (
        "Finds an ensemble that predicts a number from a raw table, in a given time." + _DETAILS
    )
    _task = "regression"

    def predict(self, X: Any) -> NDArray[np.float64]:
        """The prediction for each row."""
        return self._respond(X)[:, 0]
