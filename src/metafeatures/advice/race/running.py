"""Fit quick versions of the panel's learners on a sample, and score them."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import config_context
from threadpoolctl import threadpool_limits

from metafeatures.advice.race.schedule import Race
from metafeatures.arrays import Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.dataset.rows import stratified_sample
from metafeatures.dataset.target import Target
from metafeatures.learners import learner_panel, make_preprocessor
from metafeatures.learners.base import Learner
from metafeatures.learners.boosting import Boosting
from metafeatures.learners.folds import Split, make_splits
from metafeatures.learners.scoring import auc_of, closeness_of
from metafeatures.learners.tuned import Tuned

N_HALVES = 24
N_TREES = 40
_STEP = 2.0**-16  # Standard scores are rounded to this, so that units leave no trace in them.


def run_race(race: Race, data: Dataset) -> Matrix | None:
    """Draws x learners: their scores, with the spread that the choice of test rows gives them.

    None if the score is undefined, as when no class has enough rows.
    """
    sample = data.sample_of(race.n_training + race.n_tested)
    table, target = _anonymous(sample)
    learners = quick_panel(data)
    rng, folds = sample.rng(), []
    with (
        warnings.catch_warnings(),
        threadpool_limits(1),
        config_context(skip_parameter_validation=True),
    ):
        warnings.simplefilter("ignore")  # They would be about fits that the user never sees.
        for train, test in _splits(race, Target(data.task, target), rng):
            preprocessor = make_preprocessor(task=data.task, seed=data.seed)
            known = _rounded(preprocessor.fit_transform(table.iloc[train], target[train]))
            unseen = _rounded(preprocessor.transform(table.iloc[test]))
            halves = np.argsort(rng.random((N_HALVES, len(test))))[:, : (len(test) + 1) // 2]
            models = (learners[name].fit(known, target[train]) for name in race.learners)
            scores = np.transpose([_scores(m, unseen, target[test], halves) for m in models])
            if np.isfinite(scores[0]).all():
                # Half of the rows varies around the whole as the whole does around the truth.
                folds.append(scores[0] + np.nan_to_num(scores[1:] - _means(scores[1:])))
    return np.mean(folds, axis=0) if folds else None


class _TunedOnce(Learner):
    def _tuning_splits(self, X: Matrix, y: NDArray[Any], *, single: bool = True) -> list[Split]:
        return super()._tuning_splits(X, y, single=True)


class _QuickBoosting(_TunedOnce, Boosting):
    pass


class _QuickTuned(_TunedOnce, Tuned):
    pass


def quick_panel(data: Dataset) -> dict[str, Any]:
    """The panel at a third of its cost: fewer trees, larger steps, and one split to tune on."""
    panel = learner_panel(data.task, seed=data.seed)
    for name in ("random_forest", "extra_trees"):
        panel[name].set_params(estimator__n_estimators=N_TREES)
    for name, learner in panel.items():
        if isinstance(learner, Tuned):
            panel[name] = _QuickTuned(**learner.get_params(deep=False))
    settings = {"learning_rate": 0.2 if len(data.classes) > 2 else 0.1, "max_bin": 63}
    return panel | {"boosting": _QuickBoosting(data.task, data.seed, settings=settings)}


def _anonymous(sample: Dataset) -> tuple[pd.DataFrame, NDArray[Any]]:
    """The table and its target, with no trace of the names of columns, levels and classes."""
    columns = [
        pd.Categorical(pd.factorize(column)[0]) if is_categorical else _near_one(column.to_numpy())
        for (_, column), is_categorical in zip(
            sample.frame.items(), sample.is_categorical, strict=True
        )
    ]
    table, target = pd.DataFrame(dict(enumerate(columns))), sample.target
    if sample.task == "classification":
        return table, pd.factorize(target)[0]
    target = _near_one(target)
    return table, _rounded((target - target.mean()) / (target.std() or 1))


def _near_one(numbers: Vector) -> Vector:
    """In units of a power of two, which is exact, so that no square overflows or vanishes."""
    return np.asarray(np.ldexp(numbers, -np.frexp(np.nanmax(np.abs(numbers), initial=0))[1]))


def _splits(race: Race, target: Target, rng: np.random.Generator) -> list[Split]:
    rows = np.arange(len(target.values))
    if race.n_folds == 1:
        train = stratified_sample(target, race.n_training, rng)
        return [(train, np.delete(rows, train))]
    splits = make_splits(
        target.values,
        rows,
        stratified=target.task == "classification",
        n_splits=len(rows) // race.n_tested,
        seed=int(rng.integers(2**32)),
    )
    return splits[: race.n_folds]


def _scores(model: Any, X: Matrix, y: NDArray[Any], halves: NDArray[Any]) -> list[float]:
    """The score on all the rows, and then on each half."""
    if hasattr(model, "predict_proba"):
        score, truth, response = auc_of, y[:, None] == model.classes_, model.predict_proba(X)
    else:
        score, truth, response = closeness_of, y, model.predict(X)  # type: ignore[assignment]
    return [score(truth[rows], response[rows]) for rows in (slice(None), *halves)]


def _means(scores: Matrix) -> Matrix:
    return pd.DataFrame(scores).mean().to_numpy()


def _rounded(standard_scores: Matrix) -> Matrix:
    return np.round(standard_scores / _STEP) * _STEP
