"""Entropy and association of columns of codes, from their contingency tables."""

import math
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.kernels import kernel
from metafeatures.shared.memo import shared

# Added to the share of every cell of a table, as pymfe does.
PADDING = 1e-8
# Tau goes unpadded where the padding would be over this share of its denominator.
MAX_PADDING_SHARE = 0.01


class Association(NamedTuple):
    """Of columns a and b, on the rows where both are observed. Entropies are in bits."""

    entropy: Matrix
    """Of a alone."""
    joint_entropy: Matrix
    mutual_information: Matrix
    concentration: Matrix
    """Goodman and Kruskal's tau for predicting a from b; NaN if a is constant."""


def associate(first: Integers, second: Integers) -> Association:
    """Each column of `first` (a row of the results) with each of `second`. A gap is -1."""
    found = np.full((len(Association._fields), first.shape[1], second.shape[1]), np.nan)
    first, second = (read_only(np.ascontiguousarray(c.T, np.int32)) for c in (first, second))
    _associate(first, first.max(axis=1), second, second.max(axis=1), found)
    return Association(*found)


@shared
def class_association(data: Dataset) -> Association:
    """Each column of the categorical view with the class."""
    found = associate(data.categorical_observed, data.target[:, None])
    return Association(*(statistic[:, 0] for statistic in found))


def column_entropies(data: Dataset) -> Vector:
    """The entropy of each column of the categorical view, in bits."""
    if data.task == "classification":
        return class_association(data).entropy
    return associate(data.categorical_observed, np.zeros((data.n_rows, 1), np.int32)).entropy[:, 0]


def mean_class_information(data: Dataset) -> float:
    """The mean mutual information with the class, of the columns that have values. Never 0."""
    information = class_association(data).mutual_information
    observed = information[~np.isnan(information)]
    if not observed.any():
        raise Undefined("no column tells anything about the class")
    return float(observed.sum() / len(observed))


def entropy(counts: Integers) -> float:
    """The entropy in bits of levels with these positive counts."""
    shares = counts / counts.sum()
    return abs(float(shares @ np.log2(shares)))


@kernel
def _associate(
    first: Integers, first_tops: Integers, second: Integers, second_tops: Integers, found: Matrix
) -> None:
    for i in range(len(first)):
        for j in range(len(second)):
            # Gaps are counted in row and column 0, which saves a branch, and are then ignored.
            table = np.zeros((first_tops[i] + 2, second_tops[j] + 2), np.int64)
            a, b = first[i], second[j]
            for row in range(len(a)):
                table[np.uint32(a[row] + 1), np.uint32(b[row] + 1)] += 1
            n = _add_margins(table)
            if n > 0:
                own, joint, mutual = _entropies(table, n)
                found[0, i, j], found[1, i, j], found[2, i, j] = own, joint, mutual
                found[3, i, j] = _concentration(table, n)


@kernel
def _add_margins(table: Integers) -> int:
    """Overwrite column 0 and row 0 with the totals of the rest, and return the grand total."""
    n = 0
    for b in range(table.shape[1]):
        table[0, b] = 0
    for a in range(1, table.shape[0]):
        table[a, 0] = 0
        for b in range(1, table.shape[1]):
            table[a, 0] += table[a, b]
            table[0, b] += table[a, b]
        n += table[a, 0]
    return n


@kernel
def _entropies(table: Integers, n: int) -> tuple[float, float, float]:
    own = other = joint = 0.0
    independent = True
    for b in range(1, table.shape[1]):
        if table[0, b]:
            other += _bits(table[0, b] / n)
    for a in range(1, table.shape[0]):
        if table[a, 0]:
            own += _bits(table[a, 0] / n)
            for b in range(1, table.shape[1]):
                if table[0, b]:
                    joint += _bits(table[a, b] / n + PADDING) if table[a, b] else _bits(PADDING)
                    independent &= table[a, b] * n == table[a, 0] * table[0, b]
    # The padding must not pass for information, nor make any of it negative.
    mutual = own + other - joint
    return own, joint if joint > 0 else 0.0, mutual if mutual > 0 and not independent else 0.0


@kernel
def _bits(share: float) -> float:
    return -share * math.log2(share)


@kernel
def _concentration(table: Integers, n: int) -> float:
    n_a = n_b = 0
    impurity = 1.0
    for a in range(1, table.shape[0]):
        n_a += table[a, 0] > 0
        impurity -= (table[a, 0] / n) * (table[a, 0] / n)
    for b in range(1, table.shape[1]):
        n_b += table[0, b] > 0
    if n_a == 1:
        return np.nan
    padding = PADDING if n_a * n_b * PADDING < MAX_PADDING_SHARE * impurity else 0.0
    blind = informed = 0.0
    for a in range(1, table.shape[0]):
        if table[a, 0]:
            margin = table[a, 0] / n + n_b * padding
            blind += margin * margin
            for b in range(1, table.shape[1]):
                if table[0, b]:
                    share = table[a, b] / n + padding
                    informed += share * share / (table[0, b] / n + n_a * padding)
    tau = (informed - blind) / (1 - blind)
    return 0.0 if tau < 0 else 1.0 if tau > 1 else tau
