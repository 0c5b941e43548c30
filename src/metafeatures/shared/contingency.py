"""Entropy and association of columns of codes, from their contingency tables."""

import math
from typing import NamedTuple

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector, read_only
from metafeatures.dataset import Dataset
from metafeatures.errors import Undefined
from metafeatures.shared.kernels import kernel, subroutine
from metafeatures.shared.memo import shared
from metafeatures.shared.univariate import TIE_TOLERANCE

# Added to the share of every cell of a table, as pymfe does.
PADDING = 1e-8
# Tau goes unpadded where the padding would be over this share of its denominator.
MAX_PADDING_SHARE = 0.01


class Association(NamedTuple):
    """Of columns a and b, on the rows where both are observed. Entropies are in bits."""

    entropy: Matrix
    """Of a alone."""
    joint_entropy: Matrix
    conditional_entropy: Matrix
    """Of a, once b is known."""
    concentration: Matrix
    """Goodman and Kruskal's tau for predicting a from b; NaN if a is constant."""

    @property
    def mutual_information(self) -> Matrix:
        """What b tells about a."""
        return self.entropy - self.conditional_entropy

    def mean_information(self) -> float:
        """The mean mutual information of the columns that have values. Undefined if it is 0."""
        observed = self.mutual_information[~np.isnan(self.entropy)]
        if not observed.any():
            raise Undefined("no column tells anything about the class")
        return float(observed.sum() / len(observed))


def associate(first: Integers, second: Integers) -> Association:
    """Entropies and association of each column of codes in `first` with each in `second`.

    The results have a row for each column of `first`. Missing is -1.
    """
    found = np.full((len(Association._fields), first.shape[1], second.shape[1]), np.nan)
    _associate(_kernel_codes(first), _kernel_codes(second), first is second, found)
    return Association(*found)


def _kernel_codes(codes: Integers) -> tuple[Integers, Integers]:
    """Columns of codes as rows of the one type that kernels compile for, and each one's largest."""
    rows = read_only(np.ascontiguousarray(codes.T, np.int32))
    return rows, rows.max(axis=1)


@shared
def class_association(data: Dataset) -> Association:
    """`associate` for each column of the categorical view and the class."""
    return _associate_view(data, data.target)


def column_entropies(data: Dataset) -> Vector:
    """The entropy of each column of the categorical view, in bits."""
    if data.task == "classification":
        return class_association(data).entropy
    return _associate_view(data, np.zeros(data.n_rows, np.int32)).entropy


def _associate_view(data: Dataset, codes: Integers) -> Association:
    found = [associate(part.categorical_observed, codes[:, None]) for part in data.column_blocks()]
    return Association(*np.concatenate(found, axis=1)[..., 0])


@shared
def equal_width_codes(data: Dataset) -> Integers:
    """The raw numeric columns in round(n^(1/3)) bins of equal width. Missing is -1."""
    if data.is_categorical.all():
        raise Undefined("there is no numeric column")
    numbers = data.table.numbers
    n_bins = round(data.n_rows ** (1 / 3))
    low = np.fmin.reduce(numbers)
    spans = np.fmax.reduce(numbers) - low
    scaled = numbers - low
    scaled /= np.where(spans > 0, spans, 1)
    scaled *= n_bins * (1 + TIE_TOLERANCE)  # A value on an edge goes up, however it rounds.
    np.minimum(scaled, n_bins - 1, out=scaled)
    return np.asarray(np.fmax(scaled, -1, out=scaled), np.int32)


def entropy(counts: Integers) -> float:
    """The entropy in bits of levels with these positive counts."""
    shares = counts / counts.sum()
    return abs(float(shares @ np.log2(shares)))


@kernel
def _associate(
    first: tuple[Integers, Integers], second: tuple[Integers, Integers], same: bool, found: Matrix
) -> None:
    """If the two are the `same`, one count of the rows serves both orders of a pair."""
    (first_codes, first_tops), (second_codes, second_tops) = first, second
    for i in range(len(first_codes)):
        for j in range(i if same else 0, len(second_codes)):
            table = cross_table(first_codes[i], first_tops[i], second_codes[j], second_tops[j])
            _describe(table, found, i, j)
            if same:
                flipped = np.zeros((table.shape[1], table.shape[0]), np.int64)
                for a in range(table.shape[0]):
                    for b in range(table.shape[1]):
                        flipped[b, a] = table[a, b]
                _describe(flipped, found, j, i)


@subroutine
def _describe(table: Integers, found: Matrix, i: int, j: int) -> None:
    n = table[0, 0]
    if n > 0:
        found[0, i, j], found[1, i, j], found[2, i, j] = _entropies(table, n)
        found[3, i, j] = _concentration(table, n)


@kernel
def cross_table(first: Integers, first_top: int, second: Integers, second_top: int) -> Integers:
    """The contingency table of two vectors of codes, given the largest code of each.

    Codes a and b are counted at [a + 1, b + 1], and the totals stand at 0. Rows with a missing
    cell (-1) are left out. Kernels can call it too.
    """
    table = np.zeros((first_top + 2, second_top + 2), np.int64)
    # Missing cells land where the totals will go, which saves a branch.
    for row in range(len(first)):
        table[np.uint32(first[row] + 1), np.uint32(second[row] + 1)] += 1
    for b in range(table.shape[1]):
        table[0, b] = 0
    for a in range(1, table.shape[0]):
        table[a, 0] = 0
        for b in range(1, table.shape[1]):
            table[a, 0] += table[a, b]
            table[0, b] += table[a, b]
        table[0, 0] += table[a, 0]
    return table


@subroutine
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
    conditional = own if independent or joint - other > own else joint - other
    return own, joint if joint > 0 else 0.0, conditional


@subroutine
def _bits(share: float) -> float:
    return -share * math.log2(share)


@subroutine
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
