"""The test of added predictive value: does a block explain what the accepted blocks leave?"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from metafeatures.arrays import Matrix

from .blocks import as_matrix
from .statistics import likelihood_ratio_p, robust_score_p, whitening
from .targets import Targets


@dataclass(frozen=True)
class AddedValue:
    """The evidence that a candidate adds to the accepted columns.

    `degrees_of_freedom` is 0 when the candidate has nothing new to test, as with a copy or a
    constant. `explained` is the in-sample share of the residual variation that it accounts for.
    `likelihood_ratio_p` and `robust_p`, from sign flips of whole families, are the two tests'.
    """

    likelihood_ratio_p: float = 1.0
    robust_p: float = 1.0
    degrees_of_freedom: int = 0
    explained: float = 0.0

    @property
    def p_value(self) -> float:
        """The larger of the two p-values."""
        return max(self.likelihood_ratio_p, self.robust_p)


class Baseline:
    """The linear fit of the targets on the accepted blocks, made once for any number of tests."""

    def __init__(self, targets: Targets, blocks: Mapping[str, Matrix]) -> None:
        self.targets = targets
        self.blocks = dict(blocks)
        columns = np.hstack([np.empty((targets.n_rows, 0)), *self.blocks.values()])
        gram = columns.T @ columns
        transform = whitening(gram, targets.n_rows)
        self._basis = columns @ transform  # The blocks are centred: the intercept is implicit.
        self._residuals = self.unexplained(targets.basis)
        intercept = np.full((targets.n_rows, 1), targets.n_rows**-0.5)
        self.leverage = targets.leverages(intercept) + targets.leverages(self._basis)
        self._free_rows = targets.n_rows - 1 - self._basis.shape[1]
        ends = np.cumsum([block.shape[1] for block in self.blocks.values()], dtype=int)
        self._transforms = dict(zip(self.blocks, np.split(transform, ends)[:-1], strict=True))
        self._coordinates = dict(
            zip(self.blocks, np.split(gram @ transform, ends)[:-1], strict=True)
        )

    def test(self, block: Matrix) -> AddedValue:
        """Test a new block against all accepted ones."""
        new = self.unexplained(block)
        candidate = new @ whitening(new.T @ new, self.targets.n_rows)
        return self._evidence(candidate, self._residuals, self.leverage, self._free_rows)

    def retest(self, name: str) -> AddedValue:
        """Test an accepted block against the others, without fitting them again."""
        transform, coordinates = self._transforms[name], self._coordinates[name]
        # Combinations of the block's columns that take part in no linear dependence have
        # eigenvalue 1 here. Their duals span what the block alone brings to the basis.
        shares, combinations = np.linalg.eigh(coordinates @ transform.T)
        own = np.linalg.qr(transform.T @ combinations[:, shares > 1 - 1e-6])[0]
        leading = np.linalg.svd(coordinates @ own, full_matrices=False)[2].T
        candidate = self._basis @ (own @ leading)
        return self._evidence(
            candidate,
            self._residuals + candidate @ (candidate.T @ self.targets.basis),
            self.leverage - self.targets.leverages(candidate),
            self._free_rows + candidate.shape[1],
        )

    def unexplained(self, columns: Matrix) -> Matrix:
        """What the accepted blocks leave of these centred columns."""
        fitted: Matrix = self._basis @ (self._basis.T @ columns)
        return columns - fitted

    def _evidence(
        self, candidate: Matrix, residuals: Matrix, leverage: Matrix, free_rows: int
    ) -> AddedValue:
        residual_basis = residuals @ whitening(residuals.T @ residuals, 1.0)
        k = residual_basis.shape[1]
        if not candidate.size or not 0 < k < free_rows:
            return AddedValue()
        # A block too wide for the evidence at hand is tested on its leading directions, which
        # are chosen without a look at the targets.
        candidate = candidate[:, : max(1, free_rows // (2 * k))]
        # A fit shrinks residuals, most of all the part that a family has in common. That part is
        # restored as the jackknife does, and the rest by the rows' own leverage.
        of_row, of_family = np.hsplit(np.maximum(1 - leverage, 1e-6), 2)
        common = self.targets.family_means(residual_basis)
        inflated = common / of_family + (residual_basis - common) / np.sqrt(of_row)
        return AddedValue(
            likelihood_ratio_p(candidate, residual_basis, free_rows),
            robust_score_p(candidate, residual_basis, inflated, self.targets.membership),
            degrees_of_freedom=candidate.shape[1] * k,
            explained=float(np.square(candidate.T @ residuals).sum() / np.square(residuals).sum()),
        )


def added_value(
    candidate: ArrayLike,
    accepted: ArrayLike | None,
    targets: ArrayLike,
    *,
    families: ArrayLike | None = None,
    directions: int | None = None,
    ranked: bool = True,
) -> AddedValue:
    """Test whether `candidate` helps to predict `targets`, given the `accepted` columns.

    Each array has a row per observation and one column or several; `accepted` may be empty or
    None. NaN is allowed in a candidate or accepted column. Only the ranks within it matter, unless
    `ranked` is False: then a logarithm may add to the column that it was taken of.
    `families` labels observations that are not independent of each other. `directions` limits
    the test to that many leading principal directions of the targets.

    >>> rng = np.random.default_rng(0)
    >>> known, useful, noise = rng.normal(size=(3, 200))
    >>> y = known + useful + rng.normal(size=200)
    >>> added_value(useful, known, y).p_value < 1e-6, added_value(noise, known, y).p_value < 0.01
    (True, False)
    """
    prepared = Targets(targets, families, directions, ranked=ranked)
    block = prepared.block(as_matrix(candidate, "The candidate", prepared.n_rows))
    blocks = {}
    if accepted is not None and as_matrix(accepted, "The accepted set").size:
        blocks["accepted"] = prepared.block(
            as_matrix(accepted, "The accepted set", prepared.n_rows)
        )
    return Baseline(prepared, blocks).test(block)
