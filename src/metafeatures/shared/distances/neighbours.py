"""Each row's nearest rows, of its own class and of the others."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.distances.space import (
    Metric,
    SortKeys,
    map_blocks,
    to_sort_keys,
    unit_space,
)
from metafeatures.shared.kernels import kernel

FAR = int(np.float32(np.inf).view(np.int32))
"""The key of an infinite distance."""


class Neighbours(NamedTuple):
    """An element for each row. Its enemies are the rows of the other classes."""

    nearest: Integers
    """The nearest other row."""
    enemy: Integers
    """The nearest enemy."""
    friend_distance: Vector
    """To the nearest other row of its class; infinite if there is none."""
    enemy_distance: Vector
    n_local: Integers
    """How many rows are nearer than the nearest enemy, itself included."""


def neighbours(data: Dataset, metric: Metric) -> Neighbours:
    """Each row's neighbours, with columns scaled to [0, 1]. Without classes, all are friends."""
    if (Neighbours, metric) not in data.memo:
        visit_neighbours(data, metric, lambda rows, keys: None)
    found: Neighbours = data.memo[Neighbours, metric]
    return found


def visit_neighbours(
    data: Dataset, metric: Metric, visit: Callable[[Integers, SortKeys], None]
) -> None:
    """Show `visit` each block of rows and its keys, in which a row is `FAR` from itself.

    The distances are most of the cost, so every such pass also finds and keeps `neighbours`.
    """
    require_two_rows(data)
    space = unit_space(data, metric)
    labels = row_labels(data)
    found = np.empty((5, data.n_rows), np.int32)

    def search(rows: Integers) -> None:
        keys = to_sort_keys(space.distances(rows))
        _find_neighbours(keys, rows, labels, found)
        visit(rows, keys)

    map_blocks(data, search, np.arange(data.n_rows))
    nearest, enemy, _, _, n_local = found.astype(np.intp)
    to_friend, to_enemy = found[2:4].view(np.float32).astype(np.float64)
    result = Neighbours(nearest, enemy, to_friend, to_enemy, n_local)
    data.memo[Neighbours, metric] = read_only(result)


def row_labels(data: Dataset) -> Integers:
    """The classes as kernels take them; all zero if the task has none."""
    if data.task == "classification":
        return data.target.astype(np.int32)
    return np.zeros(data.n_rows, np.int32)


def require_two_rows(data: Dataset) -> None:
    """Make the calling measure undefined where there is no distance."""
    if data.n_rows < 2:
        raise Undefined("there is only one row")


@kernel
def _find_neighbours(keys: SortKeys, rows: Integers, labels: Integers, found: Integers) -> None:
    n_rows = keys.shape[1]
    far, absent = np.int32(FAR), np.int32(n_rows)
    for i in range(len(rows)):
        row = rows[i]
        label = labels[row]
        keys[i, row] = far
        to_friend = to_enemy = far
        for j in range(n_rows):
            key, is_friend = keys[i, j], labels[j] == label
            to_friend = min(to_friend, key if is_friend else far)
            to_enemy = min(to_enemy, far if is_friend else key)
        to_nearest = min(to_friend, to_enemy)
        nearest = enemy = absent
        n_local = np.int32(to_enemy > 0)
        for j in range(n_rows):
            key, here = keys[i, j], np.int32(j)
            nearest = min(nearest, here if key == to_nearest else absent)
            enemy = min(enemy, here if (key == to_enemy) & (labels[j] != label) else absent)
            n_local = np.int32(n_local + (key < to_enemy))
        found[0, row], found[1, row] = nearest, enemy
        found[2, row], found[3, row] = to_friend, to_enemy
        found[4, row] = n_local


def nearest_limits(keys: SortKeys, k: int) -> Integers:
    """A limit for each line of `keys`: for its `k` nearest rows, (key << 32) + row < limit."""
    limits = np.partition(keys, k - 1, axis=1)[:, k - 1].astype(np.int64)
    _break_ties(keys, k, limits)
    return limits


@kernel
def _break_ties(keys: SortKeys, k: int, limits: Integers) -> None:
    for i in range(len(keys)):
        limit = np.int32(limits[i])
        admitted = np.int32(0)
        for j in range(keys.shape[1]):
            admitted = np.int32(admitted + (keys[i, j] <= limit))
        last, excess = keys.shape[1], admitted - k
        while excess > 0:
            last -= 1
            excess -= keys[i, last] == limit
        limits[i] = (limits[i] << 32) + last
