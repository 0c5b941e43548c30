"""Bagged meta-decision trees, blended with one set of weights for all rows."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls
from sklearn.utils.parallel import Parallel, delayed

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.learners.cost_tree import CostTree, grow_cost_tree
from metafeatures.metabags.rowwise import row_dot

MIN_DRAWS, MAX_DRAWS = 30, 10_000
_MIN_SPLIT_SHARE = 0.01
# What the trees' share is believed to be before the out-of-bag rows are seen.
_PRIOR_SHARE, _PRIOR_VARIANCE = 0.75, 0.25**2


class Described(NamedTuple):
    """Rows as the trees see them."""

    features: Matrix
    predictions: Matrix
    """A column for each expert."""


@dataclass(frozen=True)
class Bag:
    trees: list[CostTree]
    whole_tree: CostTree
    """Grown on all rows, with the same limits. It votes only if it is the one tree."""
    stack: Vector
    tree_share: float

    def weights(self, features: Matrix) -> Matrix:
        votes, rows = np.zeros((len(features), len(self.stack))), np.arange(len(features))
        for tree in self.trees:
            votes[rows, tree.predict(features)] += 1
        shares = votes / len(self.trees)
        if self.tree_share == 1:
            return shares
        return self.stack + self.tree_share * (shares - self.stack)

    def predict(self, rows: Described) -> Vector:
        mixed = (self.weights(rows.features) * rows.predictions).sum(axis=1)
        # Rounding alone could leave the experts' range.
        return np.asarray(mixed.clip(rows.predictions.min(axis=1), rows.predictions.max(axis=1)))


def grow_bag(
    rows: Described,
    y: Vector,
    *,
    n_trees: int,
    max_samples: float,
    min_leaf: int | None,
    min_gain: float,
    blend: bool,
    n_jobs: int | None,
    seed: int,
) -> Bag:
    """``rows`` must be described out of fold. ``MetaBagsRegressor`` explains the settings."""
    errors, n_rows = rows.predictions - y[:, None], len(y)
    errors /= np.abs(errors).max() or 1
    losses, n_draws = errors**2, int(np.clip(max_samples * n_rows, MIN_DRAWS, MAX_DRAWS))

    def grow(counts: Integers) -> CostTree:
        return grow_cost_tree(
            rows.features,
            losses,
            weights=counts,
            min_leaf=min_leaf or max(5, round(np.sqrt(counts.sum()))),
            min_split=int(_MIN_SPLIT_SHARE * min(n_rows, MAX_DRAWS)),
            min_gain=min_gain,
        )

    def grow_on_sample(number: int) -> tuple[CostTree, Integers, Integers]:
        draws = np.random.default_rng([seed, number]).integers(n_rows, size=n_draws)
        tree = grow(counts := np.bincount(draws, minlength=n_rows))
        unseen = np.flatnonzero(counts == 0)
        return tree, unseen, tree.predict(rows.features)[unseen]

    whole_tree, trees, votes = grow(np.ones(n_rows, int)), [], np.zeros(errors.shape)
    jobs = map(delayed(grow_on_sample), range(n_trees if n_trees > 1 else 0))
    for tree, unseen, chosen in Parallel(n_jobs, require="sharedmem", return_as="generator")(jobs):
        trees.append(tree)
        votes[unseen, chosen] += 1

    unbeaten = (losses == losses.min(axis=1, keepdims=True)).all(axis=0)
    if unbeaten.any():
        stack, tree_share = np.eye(len(unbeaten))[unbeaten.argmax()], 0.0
    else:
        stack = convex_stack(errors)
        tree_share = _tree_share(errors, stack, votes) if blend else 1.0
    return Bag(trees or [whole_tree], whole_tree, stack, tree_share)


def convex_stack(errors: Matrix) -> Vector:
    """The weights, of 0 or more and summing to 1, that give the least squared error.

    >>> convex_stack(np.array([[1.0, -3.0, 5.0], [2.0, -6.0, 1.0]])).round(6).tolist()
    [0.75, 0.25, 0.0]
    """
    # Asking softly for a sum of 1 shrinks the solution, and leaves its direction exact.
    scaled = errors / (np.linalg.norm(errors, axis=0).min() or 1)
    system = np.vstack([scaled, np.ones(errors.shape[1])])
    weights, _ = nnls(system, np.append(np.zeros(len(errors)), 1), maxiter=100 * errors.shape[1])
    return np.asarray(weights / weights.sum())


def _tree_share(errors: Matrix, stack: Vector, votes: Matrix) -> float:
    """The share with the least out-of-bag error, drawn to the prior as far as it is uncertain."""
    voted = votes.any(axis=1)
    errors, votes = errors[voted], votes[voted]
    of_stack = row_dot(errors, stack)
    change = (errors * votes).sum(axis=1) / votes.sum(axis=1) - of_stack
    if not (size := np.sum(change**2)):
        return _PRIOR_SHARE
    share = -np.sum(change * of_stack) / size
    variance = np.sum((change * (of_stack + share * change) / size) ** 2)
    believed = (share * _PRIOR_VARIANCE + _PRIOR_SHARE * variance) / (_PRIOR_VARIANCE + variance)
    return float(np.clip(believed, 0, 1))
