"""The minimum spanning tree of the rows, by Prim's algorithm."""

import numpy as np

from metafeatures.arrays import Integers, Matrix
from metafeatures.dataset import Dataset
from metafeatures.shared.distances.bits import Words
from metafeatures.shared.distances.neighbours import FAR, require_two_rows
from metafeatures.shared.distances.space import Metric, fill_distances, unit_space
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared

NO_EDGE = np.iinfo(np.int64).max


@shared
def spanning_tree(data: Dataset, metric: Metric) -> tuple[Integers, Integers]:
    """The two rows that each edge joins, with columns scaled to [0, 1].

    Of equally long edges, the one whose rows come first counts as the shorter, so there is only
    one such tree. Repeated rows are joined by edges of length zero.
    """
    require_two_rows(data)
    space = unit_space(data, metric)
    # For each place: its row, its nearest row in the tree, and the key of that distance.
    state = np.full((3, data.n_rows), FAR, np.int32)
    state[0] = np.arange(data.n_rows)
    newest, line = np.zeros(1, np.intp), np.zeros(data.n_rows)
    _grow(space.numbers.copy(), space.flags.copy(), space.form, state, newest, line)
    return state[0, :-1], state[1, :-1]


@kernel
def _grow(
    numbers: Matrix,
    flags: Words,
    form: tuple[float, float, float],
    state: Integers,
    newest: Integers,
    line: Matrix,
) -> None:
    """Rows that join the tree move to the back, so that the rest stay side by side."""
    rows, sources, keys = state[0], state[1], state[2]
    for n_left in range(len(rows) - 1, 0, -1):
        newest[0] = n_left
        fill_distances(numbers, flags, form, newest, line[:n_left].reshape(1, n_left))
        joined, shortest = rows[n_left], np.int32(FAR)
        for j in range(n_left):
            key, old, source = np.float32(line[j]).view(np.int32), keys[j], sources[j]
            line[j] = 0
            is_better = (key < old) | ((key == old) & (joined < source))
            sources[j] = joined if is_better else source
            keys[j] = min(key, old)
            shortest = min(shortest, min(key, old))

        first_edge, place = NO_EDGE, 0
        for j in range(n_left):
            if keys[j] == shortest:
                edge = (np.int64(min(rows[j], sources[j])) << 32) + max(rows[j], sources[j])
                if edge < first_edge:
                    first_edge, place = edge, j

        last = n_left - 1
        for c in range(len(numbers)):
            numbers[c, place], numbers[c, last] = numbers[c, last], numbers[c, place]
        for c in range(len(flags)):
            flags[c, place], flags[c, last] = flags[c, last], flags[c, place]
        for c in range(len(state)):
            state[c, place], state[c, last] = state[c, last], state[c, place]
