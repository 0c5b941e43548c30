"""Order and sample rows in ways that do not depend on the order in which they came."""

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Integers
from metafeatures.dataset.columns import Table
from metafeatures.dataset.target import Target

Hashes = NDArray[np.uint64]

GOLDEN_GAMMA = np.uint64(0x9E3779B97F4A7C15)
CELLS_PER_BLOCK = 1 << 16
REGRESSION_STRATA = 10


def canonical_order(table: Table, target: Target) -> Integers:
    """The rows sorted by a hash of their content."""
    n_rows = len(target.values)
    parts = (table.numbers, table.codes, target.values[:, None])
    salts = np.arange(1, len(table.names) + 2, dtype=np.uint64) * GOLDEN_GAMMA
    hashes = np.empty(n_rows, np.uint64)
    step = max(64, CELLS_PER_BLOCK // len(salts))
    for start in range(0, n_rows, step):
        cells = np.hstack([part[start : start + step] for part in parts], dtype=np.float64)
        cells[np.isnan(cells)] = np.inf  # NaN has many bit patterns, and no cell is infinite.
        hashes[start : start + step] = _mix(cells.view(np.uint64) + salts).sum(axis=1)

    # Repeats of a row would sit side by side and share a fold, so each copy gets its own hash.
    order = np.argsort(hashes)
    hashes = hashes[order]
    copy_number = _position_in_run(hashes).astype(np.uint64)
    return order[np.argsort(_mix(hashes + copy_number * GOLDEN_GAMMA))]


def stratified_sample(target: Target, size: int, rng: np.random.Generator) -> Integers:
    """`size` rows in their present order, with each class or decile of the target in proportion."""
    strata = _strata(target)
    sizes = np.bincount(strata)
    # A stratum's k-th row has priority k / its size. Each first row has 0, so no class is lost.
    most = np.minimum(sizes, size * sizes // len(strata) + 2)
    owner = np.repeat(np.arange(len(sizes)), most)
    priority = _position_in_run(owner) / sizes[owner]
    chosen = np.lexsort((-sizes[owner], priority))[:size]
    quotas = np.bincount(owner[chosen], minlength=len(sizes))
    members = np.split(strata.argsort(kind="stable"), sizes.cumsum()[:-1])
    draws = zip(members, quotas.tolist(), strict=True)
    return np.sort(np.concatenate([rng.choice(rows, n, replace=False) for rows, n in draws]))


def _strata(target: Target) -> Integers:
    """As 16-bit integers, which NumPy sorts in linear time."""
    if target.task == "classification":
        return target.values.astype(np.int16)
    ordered = np.sort(target.values)
    deciles = ordered[np.arange(1, REGRESSION_STRATA) * len(ordered) // REGRESSION_STRATA]
    return np.searchsorted(deciles, target.values).astype(np.int16)


def _position_in_run(ordered: Integers) -> Integers:
    positions = np.arange(len(ordered))
    starts = np.append(True, ordered[1:] != ordered[:-1])
    return positions - np.maximum.accumulate(positions * starts)


def _mix(bits: Hashes) -> Hashes:
    """The SplitMix64 finaliser, in place: each input bit flips about half of the output bits."""
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits
