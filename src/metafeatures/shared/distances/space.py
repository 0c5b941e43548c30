"""The metrics, and the one kernel that computes them all."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, unknown_name
from metafeatures.shared.distances.bits import Words, count_bits
from metafeatures.shared.kernels import kernel, map_threads
from metafeatures.shared.memo import shared
from metafeatures.shared.unit_scale import unit_scaled

R = TypeVar("R")
SortKeys: TypeAlias = NDArray[np.int32]
"""Distances rounded to single precision and read as integers. They keep their order, rounding
errors no longer break ties, and searches over them compile to vector instructions."""

CELLS_PER_BLOCK = 1 << 16
MIN_BLOCK_ROWS = 16
BLOCKS_PER_TASK = 4
MAX_TASKS = 32
CHUNK = 512


class Metric(NamedTuple):
    """The sum over columns of abs(difference) ** power, to the power of 1 / root."""

    power: float
    root: float
    is_gower: bool = False
    """Whether columns are scaled to [0, 1], and the sum is divided by their number."""


METRICS = {
    "gower": Metric(1.0, 1.0, is_gower=True),
    "euclidean": Metric(2.0, 2.0),
    "l2": Metric(2.0, 2.0),
    "sqeuclidean": Metric(2.0, 1.0),
    "manhattan": Metric(1.0, 1.0),
    "cityblock": Metric(1.0, 1.0),
    "l1": Metric(1.0, 1.0),
    "chebyshev": Metric(math.inf, 1.0),
}


def read_metric(name: str, p: float = 2) -> Metric:
    """The metric of this name. `p` is the order of `minkowski`."""
    if name == "minkowski":
        if not (isinstance(p, Real) and p > 0):
            raise InputError(f"The order p of the Minkowski metric must be positive, not {p!r}.")
        return METRICS["chebyshev"] if math.isinf(p) else Metric(float(p), float(p))
    if not isinstance(name, str) or name not in METRICS:
        raise unknown_name("metric", name, [*METRICS, "minkowski"])
    return METRICS[name]


@dataclass(frozen=True)
class Space:
    """Points, laid out for `fill_distances`: a point to a column."""

    numbers: Matrix
    """Coordinates, padded with zeros to a multiple of four."""
    flags: Words
    """Coordinates that are only ever 0 or 1, whose differences can simply be counted."""
    form: tuple[float, float, float]
    """The metric's power, its root, and a last factor."""

    @classmethod
    def of(cls, rows: Matrix, metric: Metric) -> "Space":
        """The space of these rows, which the caller has scaled."""
        n_rows, n_columns = rows.shape
        is_flag = ((rows == 0) | (rows == 1)).all(axis=0) & (metric.power < math.inf)
        n_flags = np.count_nonzero(is_flag)
        numbers = np.zeros((-(-(n_columns - n_flags) // 4) * 4, n_rows))
        numbers[: n_columns - n_flags] = rows.T[~is_flag]
        octets = np.zeros((n_rows, -(-n_flags // 64) * 8), np.uint8)
        octets[:, : -(-n_flags // 8)] = np.packbits(rows[:, is_flag] == 1, axis=1)
        factor = 1 / n_columns if metric.is_gower else 1.0
        return cls(numbers, octets.view(np.uint64).T.copy(), (metric.power, metric.root, factor))

    def take(self, order: Integers) -> "Space":
        """The same points in this order."""
        return Space(self.numbers.take(order, axis=1), self.flags.take(order, axis=1), self.form)

    def distances(self, rows: Integers, stop: int | None = None) -> Matrix:
        """From each of `rows` to each point, or to those before `stop`."""
        block = np.zeros((len(rows), stop or self.numbers.shape[1]))
        fill_distances(self.numbers, self.flags, self.form, rows, block)
        return block


def to_sort_keys(distances: Matrix) -> SortKeys:
    """The distances, for comparing."""
    return distances.astype(np.float32).view(np.int32)


@shared
def unit_space(data: Dataset, metric: Metric) -> Space:
    """The rows of the numeric view, with each column scaled to [0, 1]."""
    return Space.of(unit_scaled(data), metric)


def split_rows(rows: Integers, width: int) -> list[list[Integers]]:
    """Cut rows into blocks that fit the cache, and deal these out to tasks for the threads."""
    height = max(MIN_BLOCK_ROWS, CELLS_PER_BLOCK // width)
    blocks = [rows[start : start + height] for start in range(0, len(rows), height)]
    n_tasks = min(MAX_TASKS, -(-len(blocks) // BLOCKS_PER_TASK))
    return [blocks[task::n_tasks] for task in range(n_tasks)]


def map_blocks(data: Dataset, function: Callable[[Integers], R], rows: Integers) -> list[R]:
    """`function` of each block of `rows`, on the dataset's threads, in an order set by size."""
    tasks = split_rows(rows, data.n_rows)
    results = map_threads(data, lambda blocks: list(map(function, blocks)), tasks)
    return [result for task in results for result in task]


def map_distances(
    data: Dataset, metric: Metric, function: Callable[[Integers, Matrix], R], rows: Integers
) -> list[R]:
    """`function(block, distances)` for blocks of `rows`, with columns scaled to [0, 1].

    `distances` runs from each row of the block to every row. Blocks come in no useful order.
    """
    space = unit_space(data, metric)
    return map_blocks(data, lambda block: function(block, space.distances(block)), rows)


@kernel
def fill_distances(
    numbers: Matrix,
    flags: Words,
    form: tuple[float, float, float],
    rows: Integers,
    out: Matrix,
) -> None:
    """Turn `out[i, j]`, a sum to start from, into the distance from `rows[i]` to point `j`."""
    power, root, factor = form
    for first in range(0, out.shape[1], CHUNK):
        # Unsigned indices spare the test for negative ones, which would stop vectorisation.
        chunk = range(np.uint64(first), np.uint64(min(first + CHUNK, out.shape[1])))
        for c in range(len(flags)):
            for i in range(len(rows)):
                word = flags[c, rows[i]]
                for j in chunk:
                    out[i, j] += np.int32(count_bits(word ^ flags[c, j]))
        for c in range(0, len(numbers), 4):
            ws, xs, ys, zs = numbers[c], numbers[c + 1], numbers[c + 2], numbers[c + 3]
            for i in range(len(rows)):
                row = rows[i]
                w, x, y, z = ws[row], xs[row], ys[row], zs[row]
                for j in chunk:
                    dw, dx, dy, dz = abs(ws[j] - w), abs(xs[j] - x), abs(ys[j] - y), abs(zs[j] - z)
                    if power == 1:
                        out[i, j] += (dw + dx) + (dy + dz)
                    elif power == 2:
                        out[i, j] += (dw * dw + dx * dx) + (dy * dy + dz * dz)
                    elif power == math.inf:
                        out[i, j] = max(out[i, j], dw, dx, dy, dz)
                    else:
                        out[i, j] += (dw**power + dx**power) + (dy**power + dz**power)
        for i in range(len(rows)):
            if root == 1:
                for j in chunk:
                    out[i, j] *= factor
            elif root == 2:
                for j in chunk:
                    out[i, j] = math.sqrt(out[i, j])
            else:
                for j in chunk:
                    out[i, j] **= 1 / root
