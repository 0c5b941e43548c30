"""Changes to a table that leave an honest measure much as it was."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from metafeatures.dataset import Dataset

from ..reference import Reference

Labelled: TypeAlias = "tuple[pd.DataFrame, pd.Series[Any]]"

LEFT_OUT = (0.05, 0.15)


class TableRequest(NamedTuple):
    """A task's table, whole or changed, which a child process reads for itself."""

    reference: Path
    track: str
    name: str
    change: Callable[..., Labelled] | None = None
    seed: int = 0

    def dataset(self) -> Dataset:
        """Read it. A change depends on the seed and the table's content alone."""
        reference = _open_reference(self.reference)
        line = reference.manifest[self.track][self.name]
        X, y = reference.table(self.track, self.name)
        if self.change:
            rng = np.random.default_rng([self.seed, int(line.digest, 16)])
            X, y = self.change(X, y, line.task, rng)
        return Dataset(X, y, task=line.task)


_open_reference = cache(Reference)


def fresh_view(
    X: pd.DataFrame, y: "pd.Series[Any]", task: str, rng: np.random.Generator
) -> Labelled:
    """The table less about a tenth of its rows, in other names, units, origins and order.

    The learners' scores barely move, while a hash or a lookup of the table turns to noise.
    """
    rows = _most_rows(y, task, rng)
    columns = [_disguised(X.iloc[:, j].array[rows], rng) for j in rng.permutation(X.shape[1])]
    names = [f"{'x' * rng.integers(1, 12)}{j}" for j in range(len(columns))]
    target = _disguised(y.array[rows], rng) if task == "regression" else y.array[rows]
    return pd.DataFrame(dict(zip(names, columns, strict=True))), pd.Series(target, name="target")


def neighbour(
    X: pd.DataFrame, y: "pd.Series[Any]", task: str, rng: np.random.Generator
) -> Labelled:
    """The table less about a tenth of its rows, and less one column if it has several."""
    rows = _most_rows(y, task, rng)
    columns = np.sort(rng.permutation(X.shape[1])[: max(1, X.shape[1] - 1)])
    return X.iloc[rows, columns], y.iloc[rows]


def _most_rows(y: "pd.Series[Any]", task: str, rng: np.random.Generator) -> Any:
    kept = rng.random(len(y)) > rng.uniform(*LEFT_OUT)
    if task == "classification":
        kept |= ~y.duplicated().to_numpy()  # No class is lost.
    return np.flatnonzero(kept)


def _disguised(cells: Any, rng: np.random.Generator) -> Any:
    if cells.dtype.kind != "f":
        return cells
    values = np.asarray(cells)
    finite = values[np.isfinite(values)]
    # Powers of two and their multiples add no rounding to whole numbers, so their ties stay.
    step = 2.0 ** np.frexp(np.ptp(finite) if finite.size else 0.0)[1]
    return (values + step * rng.integers(-4, 5)) * 2.0 ** rng.integers(-6, 7)
