import numpy as np

from metafeatures import InputError, Vector, summary


@summary
def histogram(values: Vector, *, bins: int = 10, normalize: bool = True) -> Vector:
    """Share of the values in each of `bins` equal intervals from the least to the greatest.

    An interval holds its lower end, and the last holds both. Equal values fall in the middle one.
    `normalize=False` gives counts.

    >>> histogram([0, 1, 2, 10], bins=2).tolist()
    [0.75, 0.25]
    """
    if not isinstance(bins, int | np.integer) or bins < 1:
        raise InputError(f"bins must be a whole number from 1, not {bins!r}.")
    low, high = values.min(), values.max()
    if low == high:
        positions = np.full(len(values), bins // 2)
    else:
        positions = np.linspace(low, high, bins + 1)[1:-1].searchsorted(values, side="right")
    return np.bincount(positions, minlength=bins) / (len(values) if normalize else 1)
