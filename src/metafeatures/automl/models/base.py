"""What the search asks of a learner."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax

from metafeatures.arrays import Matrix
from metafeatures.seeding import seeded


@dataclass(frozen=True, eq=False)
class Fitting:
    """The rows and the limits of one fit. A target is a number, or a position in ``classes``."""

    X: Any
    y: NDArray[Any]
    classes: NDArray[Any] | None
    seed: int = 0
    validation: tuple[Any, NDArray[Any]] | None = None
    deadline: float = math.inf
    """When to make do with what there is, by ``time.monotonic``."""
    n_coded: int = 0
    """How many of the last columns hold the codes of levels."""

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


class Model(ABC):
    """A learner with its settings. ``learned`` has those that a fit without validation needs."""

    def __init__(self, **settings: Any) -> None:
        self.settings = settings
        self.learned: dict[str, float] = {}

    @abstractmethod
    def fit(self, fitting: Fitting) -> Self: ...

    @abstractmethod
    def respond(self, X: Any) -> Matrix:
        """A column for the probability of each class, or a single one of predictions."""

    def validate(self, X: Any, rounds: float | None = None) -> Matrix:
        """``respond`` to the validation rows, once; as if it had stopped after ``rounds``."""
        return self.respond(X)


class MatrixModel(Model):
    """Learns from a matrix of numbers and, in regression, a target of unit spread."""

    _rewind: Callable[[int], NDArray[Any]] | None = None
    """Gives the response to the validation rows after a round, or else after the last."""

    def fit(self, fitting: Fitting) -> Self:
        self.n_classes = 0 if fitting.classes is None else len(fitting.classes)
        self.centre = 0.0 if self.n_classes else float(fitting.y.mean())
        self.spread = 1.0 if self.n_classes else float(fitting.y.std()) or 1.0

        def plain(X: Any, y: NDArray[Any]) -> tuple[Matrix, NDArray[Any]]:
            return as_matrix(X), y if self.n_classes else (y - self.centre) / self.spread

        validation = fitting.validation and plain(*fitting.validation)
        X, y = plain(fitting.X, fitting.y)
        self._fit(replace(fitting, X=X, y=y, validation=validation))
        return self

    def respond(self, X: Any) -> Matrix:
        return self._in_form(self._respond(as_matrix(X)))

    def validate(self, X: Any, rounds: float | None = None) -> Matrix:
        rewind, self._rewind = self._rewind, None
        return self._in_form(rewind(round(rounds))) if rewind and rounds else self.respond(X)

    def _in_form(self, raw: NDArray[Any]) -> Matrix:
        response = np.asarray(raw, dtype=float)
        if response.ndim == 1:
            response = np.column_stack([1 - response, response] if self.n_classes else [response])
        return np.asarray(response * self.spread + self.centre)

    @abstractmethod
    def _fit(self, fitting: Fitting) -> None: ...

    @abstractmethod
    def _respond(self, X: Matrix) -> NDArray[Any]: ...


class Estimator(Model):
    """Any scikit-learn estimator. It sees the labels or the target as the user gave them."""

    def __init__(self, estimator: Any) -> None:
        super().__init__()
        self.estimator = estimator

    def fit(self, fitting: Fitting) -> Self:
        self.classes = fitting.classes
        target = fitting.y if self.classes is None else self.classes[fitting.y]
        seeded(self.estimator, fitting.seed).fit(fitting.X, target)
        return self

    def respond(self, X: Any) -> Matrix:
        return estimator_response(self.estimator, X, self.classes)


class EarlyStopping:
    """Counts rounds until the loss has not fallen for ``patience`` of them, or time is up."""

    def __init__(self, fitting: Fitting, rounds: float, patience: float) -> None:
        self.fitting, self.rounds, self.patience = fitting, max(1, round(rounds)), patience
        self.round = self.best_round = 0
        self.best_loss = math.inf

    def __iter__(self) -> Iterator[int]:
        while self.round < self.rounds and self.round - self.best_round < self.patience:
            self.round += 1
            yield self.round
            if self.fitting.seconds_left < 0:
                return

    def improves(self, loss: float | None) -> bool:
        """Whether this round is the best so far. Without a loss, the last one always is."""
        if loss is None or loss < self.best_loss - 1e-7 or not self.best_round:
            self.best_round, self.best_loss = self.round, math.inf if loss is None else loss
        return self.best_round == self.round


class Constant(Model):
    """The shares of the classes, or the mean."""

    def fit(self, fitting: Fitting) -> Self:
        y, classes = fitting.y, fitting.classes
        counts = y.sum() if classes is None else np.bincount(y, minlength=len(classes))
        self.response = counts / len(y)
        return self

    def respond(self, X: Any) -> Matrix:
        return np.tile(self.response, (len(X), 1))


def as_matrix(X: Any) -> Matrix:
    return np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float)


def estimator_response(estimator: Any, X: Any, classes: NDArray[Any] | None) -> Matrix:
    """Its answer in the form of ``Model.respond``, though it may have seen only some classes."""
    if classes is None:
        return np.asarray(estimator.predict(X), dtype=float).reshape(-1, 1)
    if hasattr(estimator, "predict_proba"):
        seen = estimator.predict_proba(X)
    elif hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        seen = softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, 1)
    else:
        return np.asarray(np.reshape(estimator.predict(X), (-1, 1)) == classes, dtype=float)
    response = np.zeros((len(seen), len(classes)))
    response[:, pd.Index(classes).get_indexer(estimator.classes_)] = seen
    return response
