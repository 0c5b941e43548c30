from collections.abc import Sequence
from typing import cast

import numpy as np

from metafeatures import Vector, summary


@summary
def powersum(values: Vector, *, p: float | Sequence[float] = 2) -> float:
    """Sum of the values to the power `p`. A list of powers gives an array, with a sum for each.

    >>> powersum([3, -4])
    25.0
    """
    sums = np.array([(values**power).sum() for power in np.ravel(p).tolist()])
    # The annotation describes the default output.
    return cast("float", sums) if np.ndim(p) else float(sums[0])
