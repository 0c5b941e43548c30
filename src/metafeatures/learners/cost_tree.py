"""A tree that names the option with the least loss, grown from a rows x options table of losses.

A node costs the least summed loss of any one option, and a split is worth what it takes off that.
Unlike a classifier of winners, it ignores near ties and attends to costly mistakes.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from metafeatures.arrays import Integers, Mask, Matrix, Vector
from metafeatures.errors import InputError
from metafeatures.shared.kernels import kernel

LEAF = -1
_ROUNDING = 1e-10  # Of a node's summed losses: a smaller gain is an artefact of their order.


class Condition(NamedTuple):
    """A feature is ``above < value <= at_most``, or is NaN if ``or_undefined`` is set."""

    feature: int
    above: float = -np.inf
    at_most: float = np.inf
    or_undefined: bool = True

    def text(self, name: str) -> str:
        if self.above == np.inf:
            return f"{name} is undefined"
        if self.above == -np.inf:
            bounds = "is defined" if self.at_most == np.inf else f"<= {_number(self.at_most)}"
            text = f"{name} {bounds}"
        elif self.at_most == np.inf:
            text = f"{name} > {_number(self.above)}"
        else:
            text = f"{_number(self.above)} < {name} <= {_number(self.at_most)}"
        return f"({text} or undefined)" if self.or_undefined else text


def _number(value: float) -> str:
    """Four digits, or more where a year or a large offset would use them up."""
    if 100 <= abs(value) < 1e15:
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return f"{value:.4g}"


@dataclass(frozen=True, eq=False)
class CostTree:
    """Arrays with an entry for each node. The root is 0, and children come after their parents."""

    feature: Integers
    """The feature that the node splits on, or ``LEAF``."""
    threshold: Vector
    """Values up to it go to the node ``left``, and greater ones to the node ``left + 1``."""
    missing_left: Mask
    """Where NaN goes: the better way or, if training met none here, with most of the weight."""
    met_missing: Mask
    left: Integers
    option: Integers
    """The option with the least loss in the node; the first, on ties."""
    cost: Vector
    """That option's weighted sum of losses."""
    support: Integers
    """How many groups have rows in the node."""

    def leaves(self, X: ArrayLike, max_depth: int | None = None) -> Integers:
        """The node in which each row ends, in the tree as it would be if grown to ``max_depth``."""
        X = np.asarray(X, dtype=float)
        if X.ndim != 2 or X.shape[1] <= self.feature.max():
            raise InputError(f"X must be a table of at least {self.feature.max() + 1} features.")
        depth = len(self.left) if max_depth is None else max_depth
        return _descend(X, self.feature, self.threshold, self.missing_left, self.left, depth)

    def predict(self, X: ArrayLike) -> Integers:
        """The option for each row."""
        return self.option[self.leaves(X)]

    def gains(self, n_features: int) -> Vector:
        """How much cost the splits on each feature saved."""
        inner = self.feature != LEAF
        saved = self.cost[inner] - self.cost[self.left[inner]] - self.cost[self.left[inner] + 1]
        return np.bincount(self.feature[inner], saved, n_features).astype(float)

    def paths(self) -> Iterator[tuple[int, list[Condition]]]:
        """Each leaf, from left to right, with one condition for each feature on the way to it.

        A condition mentions NaN only where training met it.
        """
        waiting: list[tuple[int, dict[int, Condition]]] = [(0, {})]
        while waiting:
            node, path = waiting.pop()
            if (feature := int(self.feature[node])) == LEAF:
                yield node, list(path.values())
                continue
            known, cut = path.get(feature, Condition(feature)), float(self.threshold[node])
            met = known.or_undefined and bool(self.met_missing[node])
            go_left = bool(self.missing_left[node])
            lower = known._replace(at_most=min(cut, known.at_most), or_undefined=met and go_left)
            upper = known._replace(above=cut, or_undefined=met and not go_left)
            waiting.append((int(self.left[node]) + 1, {**path, feature: upper}))
            waiting.append((int(self.left[node]), {**path, feature: lower}))

    def text(self, features: Sequence[str], options: Sequence[str]) -> str:
        """A line for each leaf: its conditions, its option and its support."""
        return "\n".join(
            f"{describe_path(path, features)}: {options[self.option[leaf]]} ({self.support[leaf]})"
            for leaf, path in self.paths()
        )

    def to_data(self) -> dict[str, list[Any]]:
        """The arrays as lists, for ``json``."""
        return {field.name: getattr(self, field.name).tolist() for field in fields(self)}

    @classmethod
    def from_data(cls, data: Mapping[str, Sequence[Any]]) -> Self:
        return cls(**{name: np.array(values) for name, values in data.items()})


def describe_path(path: Sequence[Condition], features: Sequence[str]) -> str:
    return " and ".join(part.text(features[part.feature]) for part in path) or "always"


def grow_cost_tree(
    X: ArrayLike,
    losses: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    min_leaf: int = 5,
    min_split: int = 1,
    max_depth: int | None = None,
    min_gain: float = 0.0,
) -> CostTree:
    """Grow a tree by exact search. It releases the GIL, so threads can grow many at once.

    ``X`` is rows x features, where NaN and infinity are missing; ``losses`` is rows x options.
    Rows of weight 0 are left out, so ``weights`` can be the counts of a bootstrap sample. A leaf
    needs rows of ``min_leaf`` ``groups``, and a node needs ``min_split`` to be split; by default
    each row is its own group. A split must save more than the share ``min_gain`` of its node's
    cost.

    >>> tree = grow_cost_tree([[1], [2], [3], [4]], [[0, 5], [0, 1], [2, 0], [9, 0]], min_leaf=1)
    >>> print(tree.text(["size"], ["small", "large"]))
    size <= 2.5: small (2)
    size > 2.5: large (2)
    """
    X, losses = np.asarray(X, dtype=float), np.asarray(losses, dtype=float)
    weights = np.ones(len(X)) if weights is None else np.asarray(weights, dtype=float)
    groups = np.arange(len(X)) if groups is None else np.asarray(groups)
    rows = X.shape[:1]
    if not (
        X.ndim == losses.ndim == 2 and rows == losses.shape[:1] == weights.shape == groups.shape
    ):
        raise InputError("X and losses must be tables with a row for each weight and each group.")
    if not (X.size and losses.size and weights.min() >= 0 and weights.max() > 0):
        raise InputError("A tree needs a feature, an option, and weights of 0 or more, not all 0.")
    kept = np.flatnonzero(weights)
    losses = np.ascontiguousarray(losses[kept] * weights[kept, None])
    if not np.isfinite(losses).all():
        raise InputError("Losses and weights must be finite.")
    columns = np.ascontiguousarray(X[kept].T)
    columns[np.isinf(columns)] = np.nan
    codes = np.unique(groups[kept], return_inverse=True)[1]
    sample = _Sample(columns, np.argsort(columns, axis=1), losses, weights[kept], codes)
    depth = len(kept) if max_depth is None else max_depth
    return CostTree(*_grow(sample, _Limits(max(min_leaf, 1), min_split, depth, float(min_gain))))


class _Sample(NamedTuple):
    columns: Matrix
    order: Integers
    """Each feature's rows by value, with NaN last. A node's rows are one stretch of each."""
    losses: Matrix
    weights: Vector
    groups: Integers


class _Limits(NamedTuple):
    min_leaf: int
    min_split: int
    max_depth: int
    min_gain: float


@kernel
def _grow(
    sample: _Sample, limits: _Limits
) -> tuple[Integers, Vector, Mask, Mask, Integers, Integers, Vector, Integers]:
    """The fields of a ``CostTree``, grown breadth first."""
    n_rows = len(sample.losses)
    most = 2 * n_rows
    feature, left = np.full(most, LEAF), np.full(most, LEAF)
    threshold, cost = np.zeros(most), np.zeros(most)
    missing_left, met_missing = np.zeros(most, np.bool_), np.zeros(most, np.bool_)
    option, support = np.zeros(most, np.int64), np.zeros(most, np.int64)
    start, stop, depth = np.zeros(most, np.int64), np.full(most, n_rows), np.zeros(most, np.int64)
    marks, goes_left = np.zeros(n_rows, np.bool_), np.zeros(n_rows, np.bool_)
    node, n_nodes = -1, 1
    while node + 1 < n_nodes:
        node += 1
        rows = sample.order[0, start[node] : stop[node]]
        total = _summed(sample.losses, rows)
        option[node], cost[node] = total.argmin(), total.min()
        support[node] = _count_groups(sample.groups, rows, marks)
        if depth[node] >= limits.max_depth or support[node] < limits.min_split:
            continue
        split = _best_split(sample, limits, start[node], stop[node], total, marks)
        feature[node], threshold[node], missing_left[node], met_missing[node] = split
        if feature[node] == LEAF:
            continue
        n_left, lean = 0, 0.0
        for row in rows:
            value = sample.columns[feature[node], row]
            goes_left[row] = missing_left[node] if np.isnan(value) else value <= threshold[node]
            n_left += goes_left[row]
            lean += sample.weights[row] if goes_left[row] else -sample.weights[row]
        if not met_missing[node]:
            missing_left[node] = lean >= 0
        _partition(sample.order, start[node], stop[node], goes_left)
        left[node] = n_nodes
        start[n_nodes], stop[n_nodes] = start[node], start[node] + n_left
        start[n_nodes + 1], stop[n_nodes + 1] = start[node] + n_left, stop[node]
        depth[n_nodes] = depth[n_nodes + 1] = depth[node] + 1
        n_nodes += 2
    n = n_nodes
    splits = feature[:n].copy(), threshold[:n].copy()
    missing = missing_left[:n].copy(), met_missing[:n].copy()
    return (
        *splits,
        *missing,
        left[:n].copy(),
        option[:n].copy(),
        cost[:n].copy(),
        support[:n].copy(),
    )


@kernel
def _best_split(
    sample: _Sample, limits: _Limits, start: int, stop: int, total: Vector, marks: Mask
) -> tuple[int, float, bool, bool]:
    """The feature or ``LEAF``, the threshold, whether NaN goes left, and whether NaN occurs."""
    rounding = _ROUNDING * np.abs(total).max()
    best: float = total.min() - limits.min_gain * abs(total.min())
    split = LEAF, 0.0, False, False
    for feature in range(len(sample.columns)):
        values, rows = sample.columns[feature], sample.order[feature, start:stop]
        n_known = len(rows)
        while n_known and np.isnan(values[rows[n_known - 1]]):
            n_known -= 1
        has_missing = n_known < len(rows)
        for missing_first in range(1 + has_missing):
            if missing_first:
                rows = np.concatenate((rows[n_known:], rows[:n_known]))
            first = _rows_needed(sample.groups, rows, limits.min_leaf, marks)
            last = len(rows) - _rows_needed(sample.groups, rows[::-1], limits.min_leaf, marks)
            cost, cut = _best_cut(values, rows, sample.losses, total, first, last)
            if cost < best - rounding:
                best, split = cost, (feature, cut, missing_first == 1, has_missing)
    return split


@kernel
def _best_cut(
    values: Vector, rows: Integers, losses: Matrix, total: Vector, first: int, last: int
) -> tuple[float, float]:
    """The least cost, and its threshold, with from ``first`` to ``last`` rows on the left."""
    best, cut, running = np.inf, 0.0, np.zeros(len(total))
    for position in range(last):
        row, on_left, on_right = rows[position], np.inf, np.inf
        for option in range(len(total)):
            running[option] += losses[row, option]
            on_left = min(on_left, running[option])
            on_right = min(on_right, total[option] - running[option])
        if on_left + on_right < best and position + 1 >= first:
            low, high = values[row], values[rows[position + 1]]
            if np.isnan(high) and not np.isnan(low):
                best, cut = on_left + on_right, np.inf
            elif low < high:
                middle = low / 2 + high / 2
                best, cut = on_left + on_right, middle if middle < high else low
    return best, cut


@kernel
def _summed(losses: Matrix, rows: Integers) -> Vector:
    total = np.zeros(losses.shape[1])
    for row in rows:
        for option in range(len(total)):
            total[option] += losses[row, option]
    return total


@kernel
def _count_groups(groups: Integers, rows: Integers, marks: Mask) -> int:
    """``marks`` is scratch space, which is all False before and after."""
    count = 0
    for row in rows:
        count += not marks[groups[row]]
        marks[groups[row]] = True
    for row in rows:
        marks[groups[row]] = False
    return count


@kernel
def _rows_needed(groups: Integers, rows: Integers, n_groups: int, marks: Mask) -> int:
    """How many leading rows hold ``n_groups`` groups; all of them, if there are fewer."""
    count = needed = 0
    while count < n_groups and needed < len(rows):
        count += not marks[groups[rows[needed]]]
        marks[groups[rows[needed]]] = True
        needed += 1
    for position in range(needed):
        marks[groups[rows[position]]] = False
    return needed


@kernel
def _partition(order: Integers, start: int, stop: int, goes_left: Mask) -> None:
    right = np.empty(stop - start, order.dtype)
    for ordered in order:
        end, n_right = start, 0
        for position in range(start, stop):
            row = ordered[position]
            ordered[end] = right[n_right] = row  # No branch: it would be mispredicted.
            end += goes_left[row]
            n_right += not goes_left[row]
        for position in range(n_right):
            ordered[end + position] = right[position]


@kernel
def _descend(
    X: Matrix, feature: Integers, threshold: Vector, missing_left: Mask, left: Integers, depth: int
) -> Integers:
    nodes = np.zeros(len(X), np.int64)
    for row in range(len(X)):
        for _ in range(depth):
            node = nodes[row]
            if feature[node] == LEAF:
                break
            value = X[row, feature[node]]
            is_left = value <= threshold[node] if np.isfinite(value) else missing_left[node]
            nodes[row] = left[node] + (not is_left)
    return nodes
