"""Each of the user's own columns, before any is encoded or left out."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Vector
from metafeatures.dataset import ColumnType, Dataset
from metafeatures.dataset.columns import Levels, Numbers, type_column
from metafeatures.reports.plots import number, percent

N_LEVELS_SHOWN = 3
LONGEST_LEVEL = 30

Role = Literal["predictor", "target", "left out"]


@dataclass(frozen=True, eq=False)
class Column:
    """A column on every row of the file. `kind` is number, date, time, category or identifier."""

    name: str
    role: Role
    kind: str
    cells: Vector
    """Numbers, seconds, or positions in `levels`. A missing cell is NaN."""
    levels: Levels | None = None

    @cached_property
    def _tally(self) -> tuple[Vector, Integers]:
        return np.unique(self.cells[~np.isnan(self.cells)], return_counts=True)

    @property
    def n_distinct(self) -> int:
        return len(self._tally[0])

    @property
    def n_missing(self) -> int:
        return len(self.cells) - int(self._tally[1].sum())

    @property
    def missing_share(self) -> float:
        return self.n_missing / len(self.cells)

    @property
    def top_share(self) -> float:
        """The share of the filled cells that hold the commonest value."""
        counts = self._tally[1]
        return float(counts.max() / counts.sum()) if len(counts) else 1.0

    @property
    def contents(self) -> str:
        """The range and median of numbers, or the commonest levels."""
        values, counts = self._tally
        if not len(values) or self.kind == "identifier":
            return ""
        if self.levels is not None:
            commonest = np.argsort(-counts, kind="stable")[:N_LEVELS_SHOWN]
            shown = [
                f"{self._show(values[at])} ({percent(counts[at] / counts.sum())})"
                for at in commonest
            ]
            return ", ".join(shown + ["…"] * (len(values) > N_LEVELS_SHOWN))
        if len(values) == 1:
            return self._show(values[0])
        low, median, high = map(self._show, (values[0], np.nanmedian(self.cells), values[-1]))
        return f"{low} to {high}, median {median}"

    def _show(self, value: float) -> str:
        if self.levels is not None:
            text = str(self.levels[int(value)])
            return text if len(text) <= LONGEST_LEVEL else f"{text[:LONGEST_LEVEL]}…"
        if self.kind == "date":
            return str(np.datetime64(round(value), "s").astype("datetime64[D]"))
        if self.kind == "time":
            return f"{number(value)} s"
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e15 else f"{value:.6g}"


def own_columns(
    frame: pd.DataFrame, data: Dataset, target: Any, types: Mapping[Any, ColumnType]
) -> list[Column]:
    """Every column of the table from which `data` was made, in the user's order."""
    columns, kept = [], set(data.names)
    for position, name in enumerate(frame.columns):
        role: Role = "predictor" if name in kept else "left out"
        declared = types.get(name)
        if name == target and data.task != "unsupervised":
            role, declared = "target", "numeric" if data.task == "regression" else "categorical"
        typed = type_column(frame.iloc[:, position], declared)
        if isinstance(typed, Numbers):
            cells = np.where(np.isfinite(typed.values), typed.values + 0.0, np.nan)
            columns.append(Column(str(name), role, typed.spelling.kind, cells))
        else:
            kind = "identifier" if typed.is_identifier else "category"
            cells = np.where(typed.codes < 0, np.nan, typed.codes)
            columns.append(Column(str(name), role, kind, cells, typed.levels))
    return columns
