"""A flat map of a study's datasets: where each algorithm is good, and where nothing is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from metafeatures.advice import Advisor
from metafeatures.advice.importance import advantages
from metafeatures.arrays import Mask, Matrix
from metafeatures.metadataset import MetaDataset

GOOD_WITHIN = 0.05
"""An algorithm is good within this share of the way from a dataset's best score to its worst."""
MOST_COLOURS = 7
OTHER, TIED = "another algorithm", "all are equal"
_MARGIN = 0.06


@dataclass(frozen=True, eq=False)
class InstanceSpace:
    """The datasets' places on two axes that run from 0 to 1."""

    points: Matrix
    labels: list[str]
    meta: MetaDataset
    own: Matrix
    """The place of the new dataset, if there is one: no rows or one."""

    @classmethod
    def of(cls, advisor: Advisor, values: "pd.Series[Any] | None" = None) -> "InstanceSpace":
        """The axes are the blends of the accepted measures that best tell the algorithms apart.

        Where those give fewer than two, the leading principal components fill in. Axes that were
        fitted to the scores from all the measures would show a pattern even in noise.
        """
        space, findings = advisor.space, advisor.importance()
        outputs = space.values.columns
        positions = space.positions
        if values is not None:
            positions = np.vstack([positions, space.positions_of(values.to_frame().T)])
        n_known = len(space.positions)
        centred = positions - space.positions.mean(axis=0)
        accepted = findings.index[findings["accepted"]]
        telling = outputs.isin([output for name in accepted for output in advisor.measures[name]])
        telling = np.tile(telling, 2) & (np.ptp(space.positions, axis=0) > 0)
        directions = _directions(centred[:n_known], telling, advantages(advisor.meta))
        names = [*outputs, *(f"{output} undefined" for output in outputs)]
        flat = centred @ directions
        low, span = flat.min(axis=0), np.ptp(flat, axis=0)
        points = np.where(span > 1e-9, (flat - low) / np.maximum(span, 1e-9), 0.5)
        points = _MARGIN + (1 - 2 * _MARGIN) * points
        labels = [_label(direction, names) for direction in directions.T]
        return cls(points[:n_known], labels, advisor.meta, points[n_known:])

    @property
    def n_cells(self) -> int:
        """The number of cells along each side of the grid."""
        return int(np.clip(np.sqrt(len(self.points)), 12, 28))

    @cached_property
    def winners(self) -> "pd.Series[Any]":
        """Each dataset's best algorithm, `OTHER` for a rare one, or `TIED`: commonest first."""
        best = self.meta.best
        tied = self.meta.regrets.max(axis=1) == 0
        commonest = best[~tied].value_counts().index[:MOST_COLOURS]
        shown = best.where(best.isin(commonest), OTHER).mask(tied, TIED)
        kinds = dict.fromkeys([*commonest, OTHER, TIED])
        return shown.astype(pd.CategoricalDtype(list(kinds))).cat.remove_unused_categories()

    @cached_property
    def good(self) -> pd.DataFrame:
        """Datasets x algorithms, the most often good first: 1, 0, or NaN for a tie or no run."""
        worst = self.meta.regrets.max(axis=1)
        good = self.meta.regrets.le(GOOD_WITHIN * worst, axis=0).astype(float)
        good = good.where(self.meta.regrets.notna()).mul(np.where(worst > 0, 1, np.nan), axis=0)
        return good[good.mean().sort_values(ascending=False, kind="stable").index]

    def footprint(self, algorithm: str) -> Matrix:
        """Across x up: the share of each cell's datasets where it is good; NaN without any."""
        good = self.good[algorithm].to_numpy()
        known, edges = ~np.isnan(good), np.linspace(0, 1, self.n_cells + 1)
        counts, wins = (
            np.histogramdd(self.points[known], [edges, edges], weights=weights)[0]
            for weights in (None, good[known])
        )
        return np.asarray(wins / np.where(counts > 0, counts, np.nan))

    def empty(self, n_cells: int) -> Mask:
        """Across x up, on a grid: whether the nearest dataset is over a footprint's cell away."""
        centres = (np.indices((n_cells, n_cells)).transpose(1, 2, 0) + 0.5) / n_cells
        return np.asarray(KDTree(self.points).query(centres)[0] > 1 / self.n_cells)


def _directions(centred: Matrix, telling: Mask, contrasts: Matrix) -> Matrix:
    """Columns x 2."""
    found = np.eye(len(telling))[:, telling]
    if telling.sum() > 2:
        found = found @ np.linalg.svd(centred[:, telling].T @ contrasts, False)[0][:, :2]
    shown = centred @ found
    slopes = np.linalg.pinv(shown) @ centred
    rest = centred - shown @ slopes
    components = np.linalg.eigh(rest.T @ rest)[1][:, ::-1]
    directions = np.hstack([found, components - found @ slopes @ components])[:, :2]
    leading = directions[np.abs(directions).argmax(axis=0), [0, 1]]
    return np.asarray(directions * np.sign(leading))


def _label(direction: Matrix, names: list[str]) -> str:
    sizes = np.abs(direction)
    notable = [i for i in np.argsort(-sizes, kind="stable") if sizes[i] >= 0.3 * sizes.max() > 0]
    words = [f"{'high' if direction[i] > 0 else 'low'} {names[i]}" for i in notable[:2]]
    return ", ".join(words) + (" and others" if notable[2:] else "")
