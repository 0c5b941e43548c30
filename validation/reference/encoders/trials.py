"""Cross-validate many ways of encoding one table, doing no piece of work twice."""

import time
import warnings
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.model_selection import RepeatedStratifiedKFold

from metafeatures.arrays import Integers, Matrix
from metafeatures.encoders.codebooks import fit_codebook
from metafeatures.encoders.columns import ColumnEncoders
from metafeatures.learners import auc, make_preprocessor
from metafeatures.running import Failure

from .learners import track_learners

N_SPLITS, N_REPEATS = 5, 2


class Trial(NamedTuple):
    """A way to encode a table: ``choices`` has an encoder for each column of over two levels."""

    column: str
    encoder: str
    choices: Mapping[str, str]
    learners: Sequence[str]
    n_repeats: int = N_REPEATS


class Result(NamedTuple):
    """One learner on one fold. ``failure`` is empty unless the scores are NaN."""

    auc: float
    balanced_accuracy: float
    width: int
    seconds: float
    failure: str = ""


FIELDS = ("column", "encoder", "learner", "repeat", "fold", *Result._fields)


def run_trials(X: pd.DataFrame, y: Any, trials: Sequence[Trial]) -> list[tuple[Any, ...]]:
    """A record of ``FIELDS`` for each trial, learner and fold. All see the same folds."""
    target, learners = pd.factorize(y, sort=True)[0], track_learners()
    folds = RepeatedStratifiedKFold(n_splits=N_SPLITS, n_repeats=N_REPEATS, random_state=0)
    records = []
    with (
        warnings.catch_warnings(action="ignore"),
        config_context(skip_parameter_validation=True, assume_finite=True),
    ):
        for number, (train, test) in enumerate(folds.split(X, target)):
            fold, place = _Fold(X, target, train, test, learners), divmod(number, N_SPLITS)
            records += [
                (trial.column, trial.encoder, learner, *place, *fold.result(trial.choices, learner))
                for trial in trials
                if place[0] < trial.n_repeats
                for learner in trial.learners
            ]
    return records


class _Fold:
    """Encodes each column once with each encoder, and fits each learner once to each matrix."""

    def __init__(
        self,
        X: pd.DataFrame,
        y: Integers,
        train: Integers,
        test: Integers,
        learners: Mapping[str, Any],
    ) -> None:
        self._y, self._train, self._test, self._learners = y, train, test, learners
        self._blocks: dict[tuple[str, str], Matrix] = {}
        self._results: dict[tuple[str, ...], Result] = {}
        self._X = X
        self._others: Matrix | None = None

    def result(self, choices: Mapping[str, str], learner: str) -> Result:
        key = (learner, *choices.values())
        if key not in self._results:
            try:
                blocks = [self._block(*choice) for choice in choices.items()]
                matrix = np.hstack([self._other_columns(choices), *blocks])
                self._results[key] = self._score(self._learners[learner], matrix)
            except Exception as error:
                failure = str(Failure.from_exception(error))
                self._results[key] = Result(np.nan, np.nan, 0, 0.0, failure)
        return self._results[key]

    def _other_columns(self, choices: Mapping[str, str]) -> Matrix:
        if self._others is None:
            preprocessor = make_preprocessor(ColumnEncoders(dict.fromkeys(choices, "drop")))
            self._others = preprocessor.fit(self._X.iloc[self._train]).transform(self._X)
        return self._others

    def _block(self, name: str, encoder: str) -> Matrix:
        if (name, encoder) not in self._blocks:
            column, train = self._X[name].to_numpy(), self._train
            codebook, training = fit_codebook(encoder, column[train], self._y[train])
            self._blocks[name, encoder] = codebook.encode(column)
            self._blocks[name, encoder][train] = training
        return self._blocks[name, encoder]

    def _score(self, learner: Any, matrix: Matrix) -> Result:
        if not matrix.size:
            raise ValueError("no column is left")
        start, truth = time.process_time(), self._y[self._test]
        model = learner.fit(matrix[self._train], self._y[self._train])
        respond = getattr(model, "predict_proba", None) or model.decision_function
        response = respond(matrix[self._test])
        seconds = time.process_time() - start
        # Both metrics read one prediction.
        classes = np.unique(self._y)
        area = auc(SimpleNamespace(classes_=classes, predict_proba=lambda _: response), None, truth)
        guesses = response > 0 if response.ndim == 1 else response.argmax(axis=1)
        recalls = np.bincount(truth, guesses == truth) / np.bincount(truth)
        return Result(area, float(recalls.mean()), matrix.shape[1], seconds)
