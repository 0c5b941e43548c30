"""The meta-model: from a table's meta-features to how far each learner falls short of the best."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from metafeatures.advice.regression import KernelRegression
from metafeatures.arrays import Matrix, Vector
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset
from metafeatures.metadataset.similarity import Neighbourhood

DEFAULT_LEVEL = 0.8
MIN_FAMILIES = 3
_NEIGHBOURS = 20


def gaps_to_best(scores: Matrix) -> Matrix:
    """Rows x learners: how far each score is below the best of its row."""
    gaps: Matrix = scores.max(axis=1, keepdims=True) - scores
    return gaps


def check_enough(n_learners: int, n_families: int) -> None:
    """Refuse a meta-dataset that leaves nothing to choose, or nothing to choose by."""
    if n_learners < 2 or n_families < MIN_FAMILIES:
        raise InputError(
            f"Advice needs at least 2 learners on {MIN_FAMILIES} families of tables, "
            f"but there are {n_learners} on {n_families}."
        )


class GapModel:
    """Forecasts the gaps of all learners together, as weighted scenarios.

    A regression predicts the square roots of the gaps, on which one disaster weighs less. Half of
    the weight goes to that prediction plus the errors made on similar tasks, and half to the true
    gaps of the tasks that got a similar prediction. Either way a scenario keeps what learners
    have in common, so the model knows which of them fail together.
    """

    def __init__(self, meta: MetaDataset, outputs: Sequence[str]) -> None:
        families, names = pd.factorize(meta.families)
        check_enough(meta.scores.shape[1], len(names))
        self.space = Neighbourhood(meta.values[list(outputs)], meta.families)
        self._learners, self._n_families = meta.scores.columns, len(names)
        self._gaps = gaps_to_best(meta.scores.to_numpy())
        self._regression = KernelRegression(self.space.positions, np.sqrt(self._gaps), families)
        self._held_out_roots = np.sqrt(self._gaps) - self._regression.residuals
        # Leaving a task out moves its prediction away from its truth. Differences as small as that,
        # the error of a mean, must not decide which tasks are similar.
        self._resolution = float(self._regression.residuals.var(axis=0).sum()) / len(names)

    def forecast(self, position: Vector, level: float = DEFAULT_LEVEL) -> pd.DataFrame:
        """The learners in the order in which to try them, for a table at this place in `space`."""
        if not 0 < level < 1:
            raise InputError(f"The level of an interval is between 0 and 1, not {level!r}.")
        gaps, weights = self._scenarios(position)
        expected = weights @ gaps
        # The new table counts as one more family, which could be beyond all the known ones.
        reach = (1 + level) / 2 * (self._n_families + 1) / self._n_families
        order, together = _order_of_trial(gaps, weights)
        columns = {
            "expected_gap": expected,
            "gap_low": np.clip(-_quantiles(-gaps, weights, reach), 0, expected) + 0.0,
            "gap_high": np.maximum(_quantiles(gaps, weights, reach), expected),
        }
        table = pd.DataFrame(columns, self._learners.rename("learner")).iloc[order]
        return table.assign(gap_so_far=together)

    def effects(self, position: Vector, learner: str) -> "pd.Series[float]":
        """How much each output adds to the learner's predicted lead over the average learner.

        The comparison is with the same table, had that one output its median value.
        """
        outputs = self.space.values.columns
        without = position * (1 - np.tile(np.eye(len(outputs)), 2))
        gaps = _as_gaps(self._regression.predict(np.vstack([position, without])))
        leads = gaps.mean(axis=1) - gaps[:, self._learners.get_loc(learner)]
        return pd.Series(leads[0] - leads[1:], outputs)

    def _scenarios(self, position: Vector) -> tuple[Matrix, Vector]:
        roots = self._regression.predict(position[None])
        similar_tasks = _nearness(self._regression.distances(position), sharpness=3)
        offsets = np.square(self._held_out_roots - roots).sum(axis=1)
        similar_predictions = _nearness(offsets, least_width=self._resolution)
        gaps = np.vstack([_as_gaps(roots + self._regression.residuals), self._gaps])
        return gaps, np.concatenate([similar_tasks, similar_predictions]) / 2


def _as_gaps(roots: Matrix) -> Matrix:
    return gaps_to_best(-np.square(np.maximum(roots, 0)))


def _nearness(squares: Vector, sharpness: float = 1, least_width: float = 0) -> Vector:
    """Gaussian weights that sum to 1, as wide as the distance to the last of the neighbours."""
    width = max(np.sort(squares)[min(_NEIGHBOURS, math.isqrt(len(squares)))], least_width)
    weights = np.exp(-sharpness * squares / width) if width else squares == 0
    return np.asarray(weights / weights.sum())


def _order_of_trial(gaps: Matrix, weights: Vector) -> tuple[list[int], list[float]]:
    """Each next learner is the one that leaves the least expected gap beside those before it."""
    waiting = np.argsort(weights @ gaps, kind="stable").tolist()
    order, together, least = [], [], np.full(len(gaps), np.inf)
    while waiting:
        left = weights @ np.minimum(gaps[:, waiting], least[:, None])
        order.append(waiting.pop(int(left.argmin())))
        together.append(float(left.min()))
        least = np.minimum(least, gaps[:, order[-1]])
    return order, together


def _quantiles(values: Matrix, weights: Vector, share: float) -> Vector:
    """Each column's least value with that share of the weight at or below it; else infinity."""
    order = np.argsort(values, axis=0)
    ordered = np.vstack([np.take_along_axis(values, order, 0), np.full(values.shape[1], np.inf)])
    below = (weights[order].cumsum(axis=0) < share - 1e-9).sum(axis=0)
    return np.asarray(ordered[below, np.arange(values.shape[1])])
