"""The greedy portfolio: an order of trial in which each choice covers for those before it."""

import numpy as np

from metafeatures.arrays import Matrix, Vector


def greedy_portfolio(
    regrets: Matrix, weights: Vector | None = None, size: int | None = None, least_gain: float = 0
) -> list[int]:
    """The first `size` columns of tasks x candidates, by default all, in the order to try them.

    Each next column is the one that most lowers the weighted mean of the rows' least regret so
    far. Once none lowers it by over `least_gain`, the choice starts afresh among the rest.

    >>> greedy_portfolio(np.array([[0.3, 0.0, 0.4], [0.3, 1.0, 0.4]]))
    [0, 1, 2]
    """
    weights = np.ones(len(regrets)) if weights is None else weights
    waiting = np.argsort(weights @ regrets, kind="stable").tolist()
    order: list[int] = []
    least = np.full((len(regrets), 1), np.inf)
    while waiting and len(order) != size:
        if order and (weights @ (least - regrets[:, waiting]).clip(0)).max() <= least_gain:
            least[:] = np.inf
        order.append(waiting.pop(int((weights @ np.minimum(regrets[:, waiting], least)).argmin())))
        least = np.minimum(least, regrets[:, order[-1:]])
    return order
