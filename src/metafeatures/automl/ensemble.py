"""Greedy ensemble selection (Caruana and others, 2004), and the model that results."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from metafeatures.arrays import Matrix, Vector
from metafeatures.automl.evaluation import FittedPipeline


def greedy_weights(
    loss: Callable[[Vector], float], n_models: int, size: int, deadline: float = math.inf
) -> Vector:
    """``size`` times, add the model that most lowers the loss of the weights; keep the best step.

    >>> guesses = np.array([0.0, 3.0, 10.0])
    >>> greedy_weights(lambda weights: abs(weights @ guesses - 1), 3, 5).round(2).tolist()
    [0.67, 0.33, 0.0]
    """
    counts, steps = np.zeros(n_models), list[tuple[float, Vector]]()
    for step in range(1, size + 1):
        options = counts + np.eye(n_models)
        losses = np.nan_to_num([loss(option / step) for option in options], nan=np.inf)
        counts = options[losses.argmin()]
        steps.append((losses.min(), counts / step))
        if time.monotonic() > deadline:
            break
    return min(steps, key=lambda step: step[0])[1]


def least_squares_weights(responses: Sequence[Matrix], ideal: Matrix, size: int) -> Vector:
    """The greedy weights for squared error, which needs only the products of the errors."""
    errors = np.array([(response - ideal).ravel() for response in responses])
    products = errors @ errors.T
    return greedy_weights(lambda w: float(w @ products @ w), len(errors), size)


def blend(responses: Sequence[Matrix], weights: Vector) -> Matrix:
    pairs = zip(responses, weights, strict=True)
    return np.asarray(sum(weight * response for response, weight in pairs if weight))


@dataclass(frozen=True, eq=False)
class Ensemble:
    """Fitted pipelines, each with its weight."""

    members: list[tuple[FittedPipeline, float]]

    def respond(self, X: Any) -> Matrix:
        sharing = defaultdict(list)
        for (preprocessor, model), weight in self.members:
            sharing[preprocessor.key].append((preprocessor, model, weight))
        total: Any = 0.0
        for group in sharing.values():
            prepared = group[0][0].transform(X.copy())  # The user's steps may write to their input.
            total += sum(weight * model.respond(prepared.copy()) for _, model, weight in group)
        return np.asarray(total)
