"""The graph that links each row to those of its nearest rows that share its class."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.classes import class_rows
from metafeatures.shared.distances.bits import Words, count_bits
from metafeatures.shared.distances.neighbours import nearest_limits, row_labels, visit_neighbours
from metafeatures.shared.distances.space import Metric, SortKeys, map_blocks
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared

ONE = np.uint64(1)
LANCZOS_STEPS = 120
LANCZOS_RESTARTS = 50
STEPS_PER_CHECK = 10
TOLERANCE = 1e-11


@dataclass(frozen=True)
class Graph:
    """An undirected graph whose vertices are the rows, sorted by class."""

    links: Words
    """A line for each vertex, with a bit for each vertex of its class."""
    bounds: Integers
    """Where each class's vertices start, and the last ones end."""
    vertices: Integers
    """The vertex of each row."""
    degrees: Integers

    def count_triangles(self, data: Dataset) -> int:
        """The number of sets of three vertices that are all linked."""
        starts = np.repeat(self.bounds[:-1], np.diff(self.bounds))

        def count(vertices: Integers) -> int:
            return _count_triangles(self.links, starts, vertices)

        return sum(map_blocks(data, count, np.arange(data.n_rows)))

    def leading_eigenvector(self) -> Vector:
        """The projection of all ones on the top eigenspace of the adjacency matrix, up to scale.

        Lanczos iteration from all ones converges to it even where components tie for the top.
        """
        vector = np.ones(len(self.links))
        for _ in range(LANCZOS_RESTARTS):
            vector, converged = _lanczos(self, vector)
            if converged:
                return np.abs(vector)[self.vertices]
        raise Undefined("the graph's top eigenvalues are too close to tell apart")


@shared
def neighbour_graph(data: Dataset, metric: Metric, radius_frac: float) -> Graph:
    """The graph that links each row to those of its nearest rows that share its class.

    `radius_frac` is how many are nearest: a share of all the rows, or from 1 up, a count.
    """
    if not (isinstance(radius_frac, Real) and 0 < radius_frac < math.inf):
        raise InputError(f"radius_frac must be a positive number, not {radius_frac!r}.")
    wanted = int(radius_frac) if radius_frac >= 1 else max(1, round(radius_frac * data.n_rows))
    k = min(wanted, data.n_rows - 1)
    order, bounds = (part.copy() for part in class_rows(data))
    labels, vertices = row_labels(data), np.argsort(order)
    links = np.zeros((data.n_rows, -(-np.diff(bounds).max() // 64)), np.uint64)

    def link(rows: Integers, keys: SortKeys) -> None:
        _link(keys, nearest_limits(keys, k), labels[rows], vertices[rows], order, bounds, links)

    visit_neighbours(data, metric, link)
    degrees = np.zeros(data.n_rows, np.int64)
    _make_undirected(links, bounds, degrees)
    return Graph(links, bounds, vertices, degrees)


def _lanczos(graph: Graph, start: Vector) -> tuple[Vector, bool]:
    basis = np.empty((LANCZOS_STEPS, len(start)))
    projected = np.zeros((LANCZOS_STEPS, LANCZOS_STEPS))
    sums = np.zeros((8, 256))
    residual, norm = start, math.sqrt(start @ start)
    for size in range(1, LANCZOS_STEPS + 1):
        known = basis[:size]
        np.divide(residual, norm, out=known[-1])
        residual = np.zeros(len(start))
        _multiply(graph.links, graph.bounds, known[-1], sums, residual)
        projected[size - 1, :size] = overlaps = known @ residual
        residual -= overlaps @ known
        residual -= (known @ residual) @ known  # Once more, for what rounding left.
        norm = math.sqrt(residual @ residual)
        if size % STEPS_PER_CHECK == 0 or norm <= TOLERANCE * projected[0, 0]:
            values, vectors = np.linalg.eigh(projected[:size, :size])
            if norm * abs(vectors[-1, -1]) <= TOLERANCE * values[-1]:
                return vectors[:, -1] @ known, True
    return vectors[:, -1] @ basis, False


@kernel
def _link(
    keys: SortKeys,
    limits: Integers,
    labels: Integers,
    vertices: Integers,
    order: Integers,
    bounds: Integers,
    links: Words,
) -> None:
    for i in range(len(keys)):
        start, stop, limit = bounds[labels[i]], bounds[labels[i] + 1], limits[i]
        for first in range(start, stop, 64):
            word = np.uint64(0)
            for bit in range(min(64, stop - first)):
                row = order[np.uint64(first + bit)]
                key = (np.int64(keys[i, np.uint64(row)]) << 32) + row
                word |= np.uint64(key < limit) << np.uint64(bit)
            links[vertices[i], (first - start) >> 6] = word


@kernel
def _make_undirected(links: Words, bounds: Integers, degrees: Integers) -> None:
    for label in range(len(bounds) - 1):
        start, stop = bounds[label], bounds[label + 1]
        # A strip of 64 vertices at a time, so that the lines written to stay in the cache.
        for w in range((stop - start + 63) >> 6):
            for member in range(stop - start):
                word, own_bit = links[start + member, w], ONE << np.uint64(member & 63)
                while word:
                    other = start + 64 * w + count_bits(~word & (word - ONE))
                    links[np.uint64(other), member >> 6] |= own_bit
                    word &= word - ONE
    for vertex in range(len(links)):
        for w in range(links.shape[1]):
            degrees[vertex] += count_bits(links[vertex, w])


@kernel
def _count_triangles(links: Words, starts: Integers, vertices: Integers) -> int:
    """Count each triangle once, from its last vertex by way of its middle one."""
    total = 0
    for last in vertices:
        start = starts[last]
        for w in range(((last - start) >> 6) + 1):
            word = links[last, w]
            while word:
                below = ~word & (word - ONE)
                middle = start + 64 * w + count_bits(below)
                if middle > last:
                    break
                total += count_bits(links[last, w] & links[middle, w] & below)
                for earlier in range(w):
                    total += count_bits(links[last, earlier] & links[middle, earlier])
                word &= word - ONE
    return total


@kernel
def _multiply(links: Words, bounds: Integers, vector: Vector, sums: Matrix, out: Vector) -> None:
    """Add the adjacency matrix times `vector` to `out`, eight links to a look-up."""
    for label in range(len(bounds) - 1):
        start, stop = bounds[label], bounds[label + 1]
        for first in range(start, stop, 64):
            for bit in range(min(64, stop - first)):
                octet, size, value = bit >> 3, 1 << (bit & 7), vector[first + bit]
                for subset in range(size):
                    sums[octet, np.uint64(size + subset)] = sums[octet, subset] + value
            for vertex in range(start, stop):
                word, total = links[vertex, (first - start) >> 6], 0.0
                for octet in range(8):
                    total += sums[octet, (word >> np.uint64(8 * octet)) & np.uint64(255)]
                out[vertex] += total
