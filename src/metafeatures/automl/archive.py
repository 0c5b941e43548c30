"""Every trial of a search, and the predictions and models of those that may yet be chosen."""

import math
import time
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.arrays import Matrix
from metafeatures.automl.ensemble import blend, greedy_weights, least_squares_weights
from metafeatures.automl.evaluation import Evaluation, Request
from metafeatures.automl.metric import Metric
from metafeatures.automl.space import Configuration
from metafeatures.running import Failure

KEPT_PER_LEARNER = 4
CONSTANT = "constant"


@dataclass(eq=False)
class Trial:
    """``proposed`` is the configuration before the user's transformation."""

    request: Request
    proposed: Configuration
    stage: str
    seconds: float = 0.0
    score: float = math.nan
    loss: float = math.inf
    """What trials are ranked by."""
    failure: Failure | None = None
    evaluation: Evaluation | None = None

    @property
    def learner(self) -> str:
        return str(self.request.configuration["learner"])

    @property
    def rank(self) -> tuple[float, float, int]:
        return self.loss, -self.request.share, self.request.number

    @property
    def response(self) -> Matrix:
        assert self.evaluation
        return self.evaluation.response


class Archive:
    """With ``smooth``, trials are ranked and combined by squared error where the metric allows."""

    def __init__(self, metric: Metric, ensemble_size: int, *, smooth: bool) -> None:
        self.metric, self.ensemble_size = metric, ensemble_size
        self.by_squared_error = smooth and ensemble_size > 1 and metric.follows_squared_error
        self.trials: list[Trial] = []
        self.has_model = False
        """Whether any learner but the constant predictor has been fitted."""
        self._scoring_seconds = 0.0

    def add(self, trial: Trial) -> None:
        if trial.evaluation:
            start = time.monotonic()
            trial.score = self.metric(trial.response)
            self._scoring_seconds = time.monotonic() - start
            if self.by_squared_error:
                trial.loss = self.metric.squared_error(trial.response)
            elif not math.isnan(trial.score):
                trial.loss = -trial.score
        self.trials.append(trial)
        self.has_model |= not trial.failure and trial.learner != CONSTANT
        rivals = [other for other in self.candidates() if other.learner == trial.learner]
        for outclassed in rivals[KEPT_PER_LEARNER:]:
            outclassed.evaluation = None

    def candidates(self) -> list[Trial]:
        """The best few of each learner, best first. More would cost memory, and overfit."""
        return sorted((trial for trial in self.trials if trial.evaluation), key=lambda t: t.rank)

    def ensemble(self, deadline: float = math.inf, *, rough: bool = False) -> dict[Trial, float]:
        """The members and their weights, heaviest first. A ``rough`` one ignores the metric."""
        trials, size = self.candidates(), self.ensemble_size
        responses = [trial.response for trial in trials]
        if size == 1:
            return {trials[0]: 1.0}
        if self.by_squared_error or rough:
            weights = least_squares_weights(responses, self.metric.ideal, size)
        else:
            weights = greedy_weights(
                lambda weights: -self.metric(blend(responses, weights)), len(trials), size, deadline
            )
        order = np.argsort(-weights, kind="stable")
        return {
            trials[position]: float(weights[position]) for position in order if weights[position]
        }

    def ensemble_seconds(self) -> float:
        """About how long `ensemble` takes."""
        rounds = 0 if self.by_squared_error or self.ensemble_size == 1 else self.ensemble_size
        return rounds * len(self.candidates()) * self._scoring_seconds

    def to_frame(self) -> pd.DataFrame:
        """A row for each trial, in the order in which they were proposed."""
        rows: dict[int, dict[str, Any]] = {
            trial.request.number: {
                "learner": trial.learner,
                "stage": trial.stage,
                "share": trial.request.share,
                "status": trial.failure.kind if trial.failure else "ok",
                "score": trial.score,
                "seconds": trial.seconds,
                "error": str(trial.failure or ""),
                "configuration": trial.request.configuration,
            }
            for trial in self.trials
        }
        return pd.DataFrame.from_dict(rows, "index").sort_index().rename_axis("trial")
