"""Name the elements of a measure's vector, and put them back in the caller's order."""

from collections.abc import Hashable
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.dataset.dataset import Dataset
from metafeatures.dataset.views import indicator_codes

PerColumn: TypeAlias = Literal[
    "table", "numbers", "levels", "numeric", "categorical", "numeric pairs", "categorical pairs"
]
Named: TypeAlias = list[tuple[tuple[int, ...], Hashable]]
"""For each column of a view, a key that sorts it into the caller's order, and its name."""


def by_row(values: NDArray[Any], data: Dataset, seen: Dataset) -> NDArray[Any]:
    """The values of the rows of `seen` in the caller's order. A copy gets its original's."""
    order = data.row_numbers.argsort(kind="stable")
    if seen is data:
        return values[order]
    place = np.full(data.row_numbers.max() + 1, -1)
    place[seen.row_numbers] = np.arange(seen.n_rows)
    places = place[data.row_numbers[data.originals[order]]]
    return np.asarray(values[places[places >= 0]])


def by_column(values: NDArray[Any], data: Dataset, kind: PerColumn) -> Any:
    """A Series in the caller's order; or `values` itself, if they are for a draw of the columns."""
    view, _, pairs = kind.partition(" ")
    for fill in (True, False):  # "Missing" has a 0/1 column in only one of the numeric views.
        named = _columns(data, view, fill)
        order = np.array(sorted(range(len(named)), key=lambda j: named[j][0]), np.intp)
        names = pd.Index([named[j][1] for j in order], tupleize_cols=False)
        size = len(names)
        if not pairs and len(values) == size:
            return pd.Series(values[order], names)
        if pairs and len(values) == size * (size - 1) // (2 if view == "numeric" else 1):
            return _by_pair(values, order, names, is_symmetric=view == "numeric")
    return values


def _by_pair(
    values: NDArray[Any], order: NDArray[Any], names: "pd.Index[Any]", *, is_symmetric: bool
) -> "pd.Series[Any]":
    size = len(names)
    listed = np.tri(size, k=-1, dtype=bool) if is_symmetric else ~np.eye(size, dtype=bool)
    square = np.empty((size, size))
    square.T[listed] = values
    square[listed] = values
    codes, levels = pd.factorize(names)
    pairs: Any = [codes[places] for places in np.nonzero(listed)]
    index = pd.MultiIndex([levels.tolist()] * 2, pairs)
    return pd.Series(square[np.ix_(order, order)][listed], index)


def _columns(data: Dataset, view: str, fill: bool) -> Named:
    raw = list(zip(data.column_numbers.tolist(), data.names, data.is_categorical, strict=True))
    if view == "table":
        return [((at,), name) for at, name, _ in raw]
    numbers: Named = [((0, at), name) for at, name, is_categorical in raw if not is_categorical]
    coded: Named = [((-1, at), name) for at, name, is_categorical in raw if is_categorical]
    if view == "numbers" or (view == "numeric" and not coded):
        return numbers
    if view == "levels":
        return coded
    if view == "categorical":
        return coded + numbers * data.encoding.bin_numbers
    table = data.pooled
    shown = indicator_codes(table, data.encoding, fill=fill, as_pymfe=data.keep_order)
    return numbers + [
        ((1, key[1], code < 0, code), f"{name}={levels[code] if code >= 0 else '(missing)'}")
        for (key, name), levels, codes in zip(coded, table.levels, shown, strict=False)
        for code in codes.tolist()
    ]
