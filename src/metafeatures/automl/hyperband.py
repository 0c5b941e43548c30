"""The brackets of Hyperband (Li and others, 2018), whose budget here is the share of rows."""

import math

ETA = 3


def brackets(min_share: float, eta: int = ETA) -> list[list[int]]:
    """For each bracket, how many configurations run on each rung; all end on the whole table.

    >>> brackets(0.1)
    [[9, 3, 1], [5, 1], [3]]
    """
    top = math.floor(math.log(1 / min_share, eta) + 1e-9)
    starts = {s: math.ceil((top + 1) * eta**s / (s + 1)) for s in range(top, -1, -1)}
    return [[n // eta**rung for rung in range(s + 1)] for s, n in starts.items()]
