"""Where a table stands among known datasets: its percentiles, and those that it most resembles."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from metafeatures.arrays import Matrix, Vector
from metafeatures.errors import InputError

UNLIKE_ABOVE = 0.99
MOST_COMPARED = 1000
_TIE = 1e-9  # Stored values are rounded, and must still tie with the same values computed afresh.


@dataclass(frozen=True, eq=False)
class Placement:
    """One table among the known datasets."""

    nearest: "pd.Series[float]"
    """The distance to the closest dataset of each family, nearest first."""
    remoteness: float
    """The share of known datasets that are closer to another family than the table is to any."""
    percentiles: "pd.Series[float]"
    """By output, the share of datasets with a lower value. Ties count half; NaN if undefined."""
    outside: list[str]
    """The outputs whose value is beyond that of every known dataset."""
    position: Vector
    """The table's coordinates, as in `Neighbourhood.positions`."""

    @property
    def is_unlike_any(self) -> bool:
        """Whether the table is further from the known datasets than 99% are from one another."""
        return self.remoteness > UNLIKE_ABOVE


class Neighbourhood:
    """Datasets x outputs, as a space in which new tables can be placed.

    Each output becomes the normal score of its rank, so that units and wild values play no part.
    An undefined output stands at the median, one unit away along an axis of its own. A distance
    is the root mean square over the outputs. Datasets of one family never vouch for each other.

    >>> known = pd.DataFrame({"rows": [10, 20, 30, 40], "cor": [0.1, 0.2, 0.8, 0.9]}, list("abcd"))
    >>> placed = Neighbourhood(known).place(pd.Series({"rows": 35, "cor": 0.9}))
    >>> placed.nearest.index[0], placed.percentiles.to_dict(), placed.is_unlike_any
    ('d', {'rows': 0.75, 'cor': 0.875}, False)
    """

    def __init__(self, values: pd.DataFrame, families: "pd.Series[Any] | None" = None) -> None:
        self.values = values.astype(float).where(np.isfinite).dropna(axis=1, how="all")
        """The known values, without the outputs that are defined nowhere."""
        if self.values.empty:
            raise InputError("The known datasets have no values to compare a table with.")
        sources = values.index if families is None else families[values.index]
        self._families = pd.factorize(sources)[0]
        self._ordered = [np.sort(column.dropna().to_numpy()) for _, column in self.values.items()]
        self._counts = np.array([len(column) for column in self._ordered])
        self.positions = self.positions_of(self.values)
        """A row for each dataset: a column for each output, then one for its being undefined."""

    def place(self, values: "pd.Series[Any]") -> Placement:
        """Place a table by its values, such as those from `extract`. Other outputs are ignored."""
        percentiles = self.percentiles(values)
        position = self._positions(percentiles.to_numpy() * self._counts)
        distances = self._distances(position)
        order = np.argsort(distances, kind="stable")
        order = order[~pd.Index(self._families[order]).duplicated()]
        return Placement(
            nearest=pd.Series(distances[order], self.values.index[order]),
            remoteness=float((self._isolation < distances.min() - 1e-6).mean()),
            percentiles=percentiles,
            outside=list(percentiles.index[percentiles.isin([0, 1])]),
            position=position,
        )

    def positions_of(self, values: pd.DataFrame) -> Matrix:
        """Only the `position` of each row's placement."""
        return self._positions(self._ranks(values[self.values.columns].to_numpy(float)))

    def percentiles(self, values: "pd.Series[Any]") -> "pd.Series[float]":
        """Only the `percentiles` of a table's placement."""
        outputs = self.values.columns
        if absent := [name for name in outputs if name not in values.index]:
            raise InputError(f"The table's values lack the output {absent[0]!r}.")
        ranks = self._ranks(values[outputs].to_numpy(float)[None])
        return pd.Series(ranks[0] / self._counts, outputs)

    @cached_property
    def _isolation(self) -> Vector:
        """The distance to the nearest dataset of another family, for an even sample of them."""
        rows = slice(None, None, len(self.positions) // MOST_COMPARED + 1)
        squares = squared_distances(self.positions[rows], self.positions)
        squares[self._families[rows, None] == self._families] = np.inf
        distances: Vector = np.sqrt(squares.min(axis=1) / len(self._ordered))
        return distances

    def _distances(self, position: Vector) -> Vector:
        offsets = self.positions - position
        distances: Vector = np.sqrt(np.einsum("ij,ij->i", offsets, offsets) / len(self._ordered))
        return distances

    def _ranks(self, values: Matrix) -> Matrix:
        """How many known values lie below each, with ties counting half."""
        values = np.where(np.isfinite(values), values, np.nan)
        slack = _TIE * np.abs(values)
        ranks = [
            (known.searchsorted(low, "left") + known.searchsorted(high, "right")) / 2
            for known, low, high in zip(
                self._ordered, (values - slack).T, (values + slack).T, strict=True
            )
        ]
        return np.where(np.isnan(values), np.nan, np.column_stack(ranks))

    def _positions(self, ranks: Matrix) -> Matrix:
        scores = ndtri((ranks + 0.5) / (self._counts + 1))
        return np.hstack([np.nan_to_num(scores), np.isnan(scores)])


def squared_distances(rows: Matrix, others: Matrix) -> Matrix:
    """Between each of `rows` and each of `others`."""
    lengths = np.square(rows).sum(axis=1)[:, None] + np.square(others).sum(axis=1)
    squares: Matrix = np.maximum(lengths - 2 * rows @ others.T, 0)
    return squares
