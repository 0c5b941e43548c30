"""What is believed about one dataset: weighted scenarios, each with a regret for every learner."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.errors import InputError
from metafeatures.metadataset import greedy_portfolio

DEFAULT_LEVEL = 0.8
_NEGLIGIBLE_SHARE = 0.02  # Of the median learner's expected regret.
_FAITH = 3  # The degrees of freedom of a forecast's errors, which have heavy tails.


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"The level of an interval is between 0 and 1, not {level!r}.")


@dataclass(frozen=True, eq=False)
class Forecast:
    """Scenarios x learners, and weights that sum to 1, learned from `n_families` families.

    A scenario keeps what learners have in common, so it shows which of them fail together.
    """

    regrets: Matrix
    weights: Vector
    n_families: int

    @property
    def expected(self) -> Vector:
        return self.weights @ self.regrets

    def interval(self, level: float = DEFAULT_LEVEL) -> tuple[Vector, Vector]:
        """The ends of an interval for each learner's regret. It holds the expected one."""
        # The new table counts as one more family, which could be beyond all the known ones.
        allowance = (self.n_families + 1) / self.n_families
        order = np.argsort(self.regrets, axis=0)
        ordered, weights = np.take_along_axis(self.regrets, order, 0), self.weights[order]
        low = -_quantiles(-ordered[::-1], weights[::-1], (1 + level) / 2 * allowance)
        low = np.clip(low, 0, self.expected) + 0.0
        # Nothing lies below a regret of 0, so the upper tail takes what the lower cannot.
        high = _quantiles(
            ordered, weights, (level + self.weights @ (self.regrets < low)) * allowance
        )
        return low, np.maximum(high, self.expected)

    def given(self, columns: Integers, scores: Matrix) -> "Forecast":
        """The forecast once some learners' scores are known roughly, as draws x `columns`.

        It is an ensemble Kalman update by the differences between those scores, so the learners
        that were not tried move with those that they resemble. The more the scores surprise the
        forecast, the less it is trusted.
        """
        differences = np.linalg.svd(np.ones((1, len(columns))))[2][1:].T
        seen = -scores @ differences
        noise = seen - seen.mean(axis=0)
        spread = self.regrets - self.expected
        foreseen = spread[:, columns] @ differences
        surprise = seen.mean(axis=0) - self.expected[columns] @ differences
        of_noise = noise.T @ noise / len(noise)
        of_forecast = (foreseen.T * self.weights) @ foreseen
        distance = surprise @ np.linalg.pinv(of_forecast + of_noise) @ surprise
        doubt = max(1.0, float(_FAITH + distance) / (_FAITH + len(surprise)))
        covariance = doubt * (foreseen.T * self.weights) @ spread
        gain = np.linalg.pinv(doubt * of_forecast + of_noise) @ covariance
        noise = np.resize(noise, foreseen.shape)
        errors = surprise + noise - self.weights @ noise - np.sqrt(doubt) * foreseen
        regrets = self.expected + np.sqrt(doubt) * spread + errors @ gain
        return replace(self, regrets=regrets - regrets.min(axis=1, keepdims=True))

    def table(self, learners: "pd.Index[str]", level: float = DEFAULT_LEVEL) -> pd.DataFrame:
        """The learners in the order in which to try them."""
        low, high = self.interval(level)
        # A poor learner should not come next for a negligible chance of covering a good one.
        negligible = _NEGLIGIBLE_SHARE * float(np.median(self.expected))
        order = greedy_portfolio(self.regrets, self.weights, least_gain=negligible)
        columns = {"expected_gap": self.expected, "gap_low": low, "gap_high": high}
        table = pd.DataFrame(columns, learners.rename("learner")).iloc[order]
        so_far = self.weights @ np.minimum.accumulate(self.regrets[:, order], axis=1)
        return table.assign(gap_so_far=so_far)


def _quantiles(ordered: Matrix, weights: Matrix, share: float | Vector) -> Vector:
    """Each column's least value with that share of the weight at or below it; else infinity."""
    padded = np.vstack([ordered, np.full(ordered.shape[1], np.inf)])
    below = (weights.cumsum(axis=0) < share - 1e-9).sum(axis=0)
    return np.asarray(padded[below, np.arange(ordered.shape[1])])
