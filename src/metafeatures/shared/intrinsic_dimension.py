"""How many directions the rows really spread in."""

from numbers import Real

import numpy as np

from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.shared.covariance import scatter_eigenvalues


def components_needed(data: Dataset, share: float) -> int:
    """The fewest principal components that explain over `share` of the variance.

    A whole number from 1 is itself the count, as far as the table has that many components.
    """
    if not (isinstance(share, Real) and (0 < share < 1 or (share >= 1 and share % 1 == 0))):
        raise InputError(
            f"tx_n_components must be a share between 0 and 1 or a whole number, not {share!r}."
        )
    if share >= 1:
        return min(int(share), *data.numeric.shape)
    explained = np.cumsum(scatter_eigenvalues(data)[::-1])
    if not explained[-1] > 0:
        raise Undefined("every column is constant")
    return int(np.count_nonzero(explained[:-1] <= share * explained[-1])) + 1
