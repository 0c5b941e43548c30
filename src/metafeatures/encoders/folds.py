"""Score many ways of encoding one table on one split, doing no piece of work twice."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Dataset
from metafeatures.encoders.codebooks import TrainingTarget, encode_column, indicators_beside_means
from metafeatures.encoders.names import TWO_LEVELS
from metafeatures.encoders.profiles import categorical_names, open_columns
from metafeatures.learners.preprocessing import numeric_preprocessor
from metafeatures.learners.scoring import auc_of, closeness_of
from metafeatures.shared.blas import one_blas_thread


class EncodedFold:
    """Encodes each column once with each encoder, and fits each learner once to each matrix.

    The encoders are fitted to the rows ``train``. The learners get those at the positions
    ``shown``, by default all, and are scored on the rows ``test``.
    """

    def __init__(
        self,
        data: Dataset,
        copies: Integers,
        train: Integers,
        test: Integers,
        shown: Integers | None = None,
    ) -> None:
        self.n_tested = len(test)
        self._data, self._train, self._test = data, train, test
        self._shown = np.arange(len(train)) if shown is None else shown
        self._target = TrainingTarget(data.target[train], data.task, copies[train], data.seed)
        self._names = categorical_names(data)
        self._n_beside = indicators_beside_means(data.n_rows, open_columns(data).values())
        self._blocks: dict[tuple[int, str], Matrix] = {}
        self._scores: dict[tuple[Any, ...], dict[str, float]] = {}

    def scores(self, choices: Mapping[str, str], learner: Any) -> dict[str, float]:
        """Each metric of the task. A column that ``choices`` does not name has two levels."""
        encoders = [choices.get(name, TWO_LEVELS) for name in self._names]
        if (key := (learner, *encoders)) not in self._scores:
            blocks = (self._block(column, encoder) for column, encoder in enumerate(encoders))
            known, unseen = np.split(np.hstack([self._numbers, *blocks]), [len(self._shown)])
            self._scores[key] = self._fit_and_score(clone(learner), known, unseen)
        return self._scores[key]

    @cached_property
    def _numbers(self) -> Matrix:
        numbers = self._data.table.numbers[np.r_[self._train[self._shown], self._test]]
        if not numbers.size:
            return numbers
        return np.asarray(
            numeric_preprocessor().fit(numbers[: len(self._shown)]).transform(numbers)
        )

    def _block(self, column: int, encoder: str) -> Matrix:
        if (column, encoder) not in self._blocks:
            codes = self._data.table.codes[:, column]
            codes = np.where(codes < 0, codes.max() + 1, codes)
            parts = encode_column(encoder, codes[self._train], self._target, self._n_beside)
            known = [part.training(self._shown) for part in parts]
            unseen = [part.codebook.encode(codes[self._test]) for part in parts]
            self._blocks[column, encoder] = np.block([known, unseen])
        return self._blocks[column, encoder]

    def _fit_and_score(self, learner: Any, known: Matrix, unseen: Matrix) -> dict[str, float]:
        y, truth = self._data.target[self._train[self._shown]], self._data.target[self._test]
        if self._data.task == "regression":
            return {"closeness": closeness_of(truth, learner.fit(known, y).predict(unseen))}
        labels = np.asarray(self._data.classes.tolist())
        model = learner.fit(known, labels[y])
        response = (getattr(model, "predict_proba", None) or model.decision_function)(unseen)
        member = labels[truth, None] == model.classes_
        guesses = 1 * (response > 0) if response.ndim == 1 else response.argmax(axis=1)
        counts = np.bincount(truth)
        hits = np.bincount(truth, member[np.arange(len(truth)), guesses])
        return {
            "auc": auc_of(member, response),
            "balanced_accuracy": float(np.mean(hits[counts > 0] / counts[counts > 0])),
        }


@contextmanager
def quick_fits() -> Iterator[None]:
    """Spares many small fits their checks, and gives the same sums on any number of cores."""
    with (
        one_blas_thread(),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        config_context(skip_parameter_validation=True, transform_output="default"),
    ):
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield
