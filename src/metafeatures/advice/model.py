"""The meta-model: from a table's meta-features to how far each learner falls short of the best."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from metafeatures.advice.forecast import Forecast
from metafeatures.advice.regression import KernelRegression
from metafeatures.arrays import Matrix, Vector
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset
from metafeatures.metadataset.similarity import Neighbourhood

MIN_FAMILIES = 3
MOST_CONTRASTS = 10
# The forest gets as many trees as see this many cells in all, within bounds.
_FOREST_CELLS, _FEWEST_TREES, _MOST_TREES = 8e6, 64, 300
_TREE_ROWS = 2500


def check_enough(n_learners: int, n_families: int) -> None:
    """Refuse a meta-dataset that leaves nothing to choose, or nothing to choose by."""
    if n_learners < 2 or n_families < MIN_FAMILIES:
        raise InputError(
            f"Advice needs at least 2 learners on {MIN_FAMILIES} families of tables, "
            f"but there are {n_learners} on {n_families}."
        )


class RegretModel:
    """Forecasts the regrets of all learners together.

    A kernel regression predicts their square roots, on which one disaster weighs less. A forest
    then finds the known tasks that are like the new one, by its values and by that prediction.
    Each gives two scenarios: its true regrets, and the prediction plus the error made on it.
    """

    def __init__(self, meta: MetaDataset, outputs: Sequence[str], *, quick: bool = False) -> None:
        families, names = pd.factorize(meta.families)
        check_enough(meta.scores.shape[1], len(names))
        self.space = Neighbourhood(meta.values[list(outputs)], meta.families)
        self.learners, self._n_families = meta.scores.columns, len(names)
        self._regrets = complete_regrets(meta)
        self._varying = np.ptp(self.space.positions, axis=0) > 0
        positions, roots = self.space.positions[:, self._varying], np.sqrt(self._regrets)
        self._regression = KernelRegression(positions, roots, families)
        # Leaving a family out moves its prediction away from its truth. Differences as small as
        # that, the error of a mean, must not decide which tasks are alike.
        errors = self._regression.residuals
        blur = np.random.default_rng(0).normal(size=errors.shape) * errors.std(axis=0)
        held_out = _leads(roots - errors + blur * 2 / np.sqrt(len(names)))
        contrasts = roots @ leading_contrasts(roots, MOST_CONTRASTS)
        columns = np.hstack([positions, held_out])
        n_trees = 0 if quick else _FOREST_CELLS / columns.size
        self._forest = _Forest(
            columns, contrasts, int(np.clip(n_trees, _FEWEST_TREES, _MOST_TREES))
        )

    def forecasts(self, positions: Matrix) -> Iterator[Forecast]:
        """A forecast for each of these places in `space`."""
        positions = positions[:, self._varying]
        predicted = self._regression.predict(positions)
        shares = self._forest.shares(np.hstack([positions, _leads(predicted)]))
        for roots, start, end in zip(predicted, shares.indptr, shares.indptr[1:], strict=False):
            tasks, weights = shares.indices[start:end], shares.data[start:end]
            erring = _as_regrets(roots + self._regression.residuals[tasks])
            scenarios = np.vstack([erring, self._regrets[tasks]])
            yield Forecast(scenarios, np.tile(weights, 2) / 2, self._n_families)

    def effects(self, position: Vector, learner: str) -> "pd.Series[float]":
        """How much each output adds to the learner's predicted lead over the average learner.

        The comparison is with the same table, had that one output its median value.
        """
        outputs = self.space.values.columns
        without = position * (1 - np.tile(np.eye(len(outputs)), 2))
        positions = np.vstack([position, without])[:, self._varying]
        regrets = _as_regrets(self._regression.predict(positions))
        leads = _leads(regrets)[:, self.learners.get_loc(learner)]
        return pd.Series(leads[0] - leads[1:], outputs)


class _Forest:
    """Extremely randomised trees, read as weights on the rows that they were grown from."""

    def __init__(self, X: Matrix, Y: Matrix, n_trees: int) -> None:
        from sklearn.ensemble import ExtraTreesRegressor

        sample = {"bootstrap": True, "max_samples": _TREE_ROWS} if len(X) > _TREE_ROWS else {}
        self._trees = ExtraTreesRegressor(
            n_trees, min_samples_leaf=2, max_features=0.33, random_state=0, **sample
        )
        self._unit = X.std(axis=0) + (np.ptp(X, axis=0) == 0)  # Trees ignore tiny spreads.
        self._trees.fit(X / self._unit, np.squeeze(Y / (Y.std() or 1.0)))
        members = self._leaves(X)
        self._members = csr_array((members / np.maximum(members.sum(axis=0), 1) / n_trees).T)

    def shares(self, X: Matrix) -> csr_array:
        """Rows of `X` x known rows: the mean share that each has in the other's leaves."""
        return csr_array(self._leaves(X) @ self._members)

    def _leaves(self, X: Matrix) -> csr_array:
        starts = np.cumsum([0, *(tree.tree_.node_count for tree in self._trees)])
        single = (X / self._unit).astype(np.float32)
        leaves = np.column_stack([tree.tree_.apply(single) for tree in self._trees]) + starts[:-1]
        row_starts = np.arange(len(X) + 1) * leaves.shape[1]
        return csr_array((np.ones(leaves.size), leaves.ravel(), row_starts), (len(X), starts[-1]))


def complete_regrets(meta: MetaDataset) -> Matrix:
    """The regrets, with each missing run filled in from the other runs on its dataset.

    The fill is the mean of a normal distribution, fitted to all datasets, given those runs.
    """
    regrets = meta.regrets.to_numpy()
    missing = np.isnan(regrets)
    if not missing.any():
        return regrets
    roots = np.sqrt(regrets)
    usual = pd.DataFrame(roots).mean().fillna(np.nanmean(roots)).to_numpy()
    offsets = np.where(missing, 0, roots - usual)
    for _ in range(10):
        covariance = offsets.T @ offsets / len(offsets)
        covariance += np.eye(len(usual)) * (0.1 * covariance.diagonal().mean() or 1.0)
        precision = np.linalg.inv(covariance)
        for column, rows in enumerate(missing.T):
            offsets[rows, column] -= offsets[rows] @ precision[column] / precision[column, column]
    return _as_regrets(usual + offsets)


def leading_contrasts(columns: Matrix, most: int) -> Matrix:
    """Learners x contrasts: the differences between learners that vary most over the rows."""
    differences = np.linalg.svd(np.ones((1, columns.shape[1])))[2][1:].T
    centred = (columns - columns.mean(axis=0)) @ differences
    contrasts = differences @ np.linalg.eigh(centred.T @ centred)[1][:, : -most - 1 : -1]
    # An eigenvector's sign depends on the machine.
    signs = np.sign(np.sqrt(np.arange(len(contrasts))) @ contrasts)
    return np.asarray(contrasts * signs)


def _leads(regrets: Matrix) -> Matrix:
    return np.asarray(regrets.mean(axis=1, keepdims=True) - regrets)


def _as_regrets(roots: Matrix) -> Matrix:
    squares = np.square(np.maximum(roots, 0))
    return np.asarray(squares - squares.min(axis=1, keepdims=True))
