"""The ordinary and the awkward inputs on which every contribution is tried."""

from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from metafeatures.arrays import Vector
from metafeatures.dataset import Dataset, Task

TALL = "2,000 rows"


def probe_names(tasks: Collection[str] | None) -> list[str]:
    """The probes for a measure of these tasks or, given None, for a summary."""
    if tasks is None:
        return list(vectors())
    names = [name for name, (_, _, task) in _tables().items() if task in tasks]
    tall = [name for name in names if name.startswith(TALL)]
    return [name for name in names if name not in tall[1:]]  # It costs more than all the rest.


def is_repeated(name: str) -> bool:
    """Whether the determinism checks run on this probe too."""
    return name in vectors() or name.startswith(("mixed", "other mixed", "categories", TALL))


def probe_dataset(name: str) -> Dataset:
    """A new `Dataset`, on which nothing has run."""
    untouched = untouched_dataset(name)
    return untouched.take(np.arange(untouched.n_rows))


@cache
def untouched_dataset(name: str) -> Dataset:
    """The probe to compare with. No contribution is ever handed this one."""
    frame, target, task = _tables()[name]
    return Dataset(frame, target, task=task)


@cache
def vectors() -> dict[str, Vector]:
    """What a summary is tried on."""
    rng = np.random.default_rng(0)
    return {
        "ordinary values": rng.normal(size=20),
        "positive values": rng.lognormal(size=20),
        "one value": np.array([2.5]),
        "two values": np.array([3.0, 1.0]),
        "equal values": np.full(6, 0.1),
        "zeros": np.zeros(5),
        "negative values": -rng.lognormal(size=7),
        "ties": rng.integers(3, size=12).astype(float),
        "large offsets": 1e9 + rng.normal(size=10),
        "2,000 values": rng.normal(size=2000),
    }


@cache
def _tables() -> dict[str, tuple[pd.DataFrame, Vector | None, Task]]:
    rng = np.random.default_rng(0)

    def mixed(n_rows: int) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "normal": rng.normal(size=n_rows),
                "skewed": rng.lognormal(size=n_rows),
                "count": rng.poisson(3, size=n_rows),
                "colour": rng.choice(["red", "green", "blue", "grey"], size=n_rows),
                "flag": rng.choice(["yes", "no"], size=n_rows),
            }
        )

    table = mixed(60)
    numbers = table[["normal", "skewed", "count"]]
    frames = {
        "mixed columns": table,
        "other mixed columns": mixed(60),  # The same shape, to expose a cache keyed on it.
        "numbers only": numbers,
        "one column": table[["normal"]],
        "constant columns": numbers.assign(zero=0.0, same="a"),
        "constant columns only": table[[]].assign(zero=0.0, one=1.0),
        "missing cells": table.mask(rng.random(table.shape) < 0.2).assign(empty=np.nan),
        "more columns than rows": pd.DataFrame(rng.normal(size=(20, 30))),
        "categories only": table[["colour", "flag"]],
        "repeated rows": pd.concat([table[:10]] * 4, ignore_index=True),
        TALL: mixed(2000),
    }
    tables: dict[str, tuple[pd.DataFrame, Vector | None, Task]] = {}
    for name, frame in frames.items():
        y = frame.iloc[:, 0].rank().fillna(0).to_numpy() / len(frame) + rng.normal(size=len(frame))
        classes = np.digitize(y, np.quantile(y, [0.5, 0.8])).astype(float)
        tables[f"{name} (classification)"] = frame, classes, "classification"
        tables[f"{name} (regression)"] = frame, y, "regression"
        tables[f"{name} (no target)"] = frame, None, "unsupervised"
    rows: Vector = np.arange(len(table), dtype=np.float64)
    return {
        **tables,
        "two classes": (table, rows % 2, "classification"),
        "one class": (table, np.zeros_like(rows), "classification"),
        "a class of one row": (table, np.where(rows == 0, 2.0, rows % 2), "classification"),
        "a constant target": (table, np.zeros_like(rows), "regression"),
    }
