from collections.abc import Sequence
from typing import cast

import numpy as np

from metafeatures import InputError, Vector, summary


@summary
def pnorm(values: Vector, *, p: float | Sequence[float] = 2) -> float:
    """The p-norm, (sum of |x|^p)^(1/p). A list of powers gives an array, with a norm for each.

    With p = 0 it counts the values that are not zero.

    >>> pnorm([3, -4])
    5.0
    """
    if np.min(p) < 0:
        raise InputError(f"p must not be negative, but it is {p!r}.")
    norms = np.array([np.linalg.norm(values, power) for power in np.ravel(p).tolist()])
    # The annotation describes the default output.
    return cast("float", norms) if np.ndim(p) else float(norms[0])
