"""The test in two stages: learn on the open families, and confirm on the sealed ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from metafeatures.arrays import Integers, Matrix, Vector

from .accepted import AcceptedSet, Blocks, Evidence
from .baseline import Baseline
from .statistics import whitening
from .targets import Targets

FIRST_STAGE = 0.2
"""The level of the first stage. It can be lenient, as the second alone sets the error rate."""


@dataclass(frozen=True)
class Split:
    """Which rows of a track are sealed, and the targets of the others.

    `families` numbers each row's family, alike on every track.
    """

    is_sealed: NDArray[np.bool_]
    families: Integers
    open_targets: Targets


class Trial(NamedTuple):
    """The p-value of the first stage, and that of the last stage that was reached."""

    open_p: float
    p_value: float


class SealedTest:
    """Asks whether what a candidate seems to say on the open rows holds on the sealed ones."""

    def __init__(self, accepted: AcceptedSet, splits: Mapping[str, Split]) -> None:
        self.accepted, self.splits = accepted, splits
        self._halves: dict[str, tuple[_Half, _Half]] = {}

    def trial(self, blocks: Blocks, on_open: Evidence) -> Trial:
        """Test a candidate's blocks, given its tests on the open rows alone.

        The second stage has one side and one degree of freedom, however many columns and tracks
        there are, so declaring fewer tracks buys nothing. The sum of the families' scores is
        referred to its variance under random flips of their signs.
        """
        ratios = {track: test.likelihood_ratio_p for track, test in on_open.tracks.items()}
        open_p = min([1.0, *(p * max(1, on_open.n_tests) for p in ratios.values())])
        if open_p > FIRST_STAGE:
            return Trial(open_p, open_p)
        n_families = 1 + max(split.families.max() for split in self.splits.values())
        scores, inflated = np.zeros((2, n_families))
        for track in (track for track, p in ratios.items() if p <= FIRST_STAGE):
            open_half, sealed = self._halves_of(track)
            agreement = sealed.agreement(blocks[track], open_half.slopes(blocks[track]))
            scores += np.bincount(sealed.families, agreement, n_families)
            inflated += np.bincount(sealed.families, agreement * sealed.inflation, n_families)
        spread = np.linalg.norm(inflated)
        return Trial(open_p, float(ndtr(-scores.sum() / spread)) if spread > 1e-9 else 1.0)

    def _halves_of(self, track: str) -> tuple["_Half", "_Half"]:
        if track not in self._halves:
            split, targets = self.splits[track], self.accepted.tracks[track]
            members = self.accepted.blocks_on(track)
            self._halves[track] = (
                _Half(targets, members, split.families, ~split.is_sealed),
                _Half(targets, members, split.families, split.is_sealed),
            )
        return self._halves[track]


class _Half:
    """Some rows of a track, with the accepted columns projected out within those rows alone."""

    def __init__(
        self,
        targets: Targets,
        members: Mapping[str, Matrix],
        families: Integers,
        rows: NDArray[np.bool_],
    ) -> None:
        self.rows, self.families = rows, families[rows]
        self.baseline = Baseline(
            Targets(targets.values[rows], self.families),
            {name: self._centred(block) for name, block in members.items()},
        )
        self.residuals = self.baseline.unexplained(self._centred(targets.values))
        # The projection shrinks the scores' squares more than it shrinks their sum.
        self.inflation = np.maximum(1 - self.baseline.leverage[:, 1], 1e-6) ** -0.5
        # Relatives repeat each other in part, so each counts for less than a lone task.
        self.weights = np.bincount(self.families)[self.families] ** -0.5

    def slopes(self, block: Matrix) -> Matrix:
        """Columns x targets: the regression of the residuals on what is new in the block.

        It is weighted by the residuals' precision, which a ridge keeps from favouring the
        directions in which learners hardly differ.
        """
        new = self.baseline.unexplained(self._centred(block))
        transform = whitening(new.T @ new, len(new))
        slopes = transform @ (new @ transform).T @ self.residuals
        covariance = self.residuals.T @ self.residuals / len(new)
        covariance += np.eye(len(covariance)) * (covariance.diagonal().mean() + 1e-12)
        return np.asarray(np.linalg.solve(covariance, slopes.T).T, np.float64)

    def agreement(self, block: Matrix, slopes: Matrix) -> Vector:
        """For each row, the product of what the slopes predict and what is left to explain."""
        predicted = self.baseline.unexplained(self._centred(block)) @ slopes
        agreement: Vector = np.einsum("ij,ij->i", predicted, self.residuals) * self.weights
        return agreement

    def _centred(self, columns: Matrix) -> Matrix:
        centred: Matrix = columns[self.rows] - columns[self.rows].mean(axis=0)
        return centred
