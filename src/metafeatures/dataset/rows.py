"""Draw stratified samples of rows."""

import numpy as np

from metafeatures.arrays import Integers
from metafeatures.dataset.target import Target

REGRESSION_STRATA = 10


def stratified_sample(target: Target, size: int, rng: np.random.Generator) -> Integers:
    """`size` rows in their present order, with each class or decile of the target in proportion."""
    strata = _strata(target)
    members = np.split(strata.argsort(kind="stable"), np.bincount(strata).cumsum()[:-1])
    # Not in the order of the classes' names, which must not choose the rows.
    members = sorted(filter(len, members), key=lambda rows: (-len(rows), rows[0]))
    sizes = np.array(list(map(len, members)))
    # A stratum's k-th row has priority k / its size. Each first row has 0, so no class is lost.
    most = np.minimum(sizes, size * sizes // len(strata) + 2)
    owner = np.repeat(np.arange(len(sizes)), most)
    priority = (np.arange(len(owner)) - (most.cumsum() - most)[owner]) / sizes[owner]
    quotas = np.bincount(owner[priority.argsort(kind="stable")[:size]], minlength=len(sizes))
    draws = zip(members, quotas.tolist(), strict=True)
    return np.sort(np.concatenate([rng.choice(rows, n, replace=False) for rows, n in draws]))


def _strata(target: Target) -> Integers:
    """As 16-bit integers, which NumPy sorts in linear time."""
    if target.task == "classification":
        return target.values.astype(np.int16)
    ordered = np.sort(target.values)
    deciles = ordered[np.arange(1, REGRESSION_STRATA + 1) * len(ordered) // REGRESSION_STRATA - 1]
    return np.searchsorted(deciles, target.values).astype(np.int16)
