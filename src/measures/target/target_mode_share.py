import numpy as np

from metafeatures import Dataset, measure
from metafeatures.shared import dense_ranks


@measure(tasks=("regression",), range=(0, 1))
def target_mode_share(data: Dataset) -> float:
    """Share of the commonest target.

    Share of the rows at the target's commonest value: high if it piles up at zero or at a cap.

    High values suggest a zero-inflated or censored target; low values, a continuous one.

    >>> data = Dataset(list(range(4)), [0, 0, 2, 5], task="regression")
    >>> round(target_mode_share(data), 6)
    0.5
    """
    return int(np.bincount(dense_ranks(data.target)).max()) / data.n_rows
