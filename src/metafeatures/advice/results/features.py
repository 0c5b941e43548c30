"""The user's own features of each dataset, as columns of numbers."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.advice.results.names import by_dataset, is_text
from metafeatures.batch.writers import TEXT_COLUMNS
from metafeatures.errors import InputError, listed
from metafeatures.files import ReadOptions, read_table

MOST_LEVELS = 20


def read_features(table: Any) -> pd.DataFrame:
    """A file or a table, less the account that `extract` writes beside its values."""
    frame = by_dataset(table)
    account = [name for name in TEXT_COLUMNS if name in frame and is_text(frame[name])]
    return frame.drop(columns=account).dropna(axis=1, how="all")


def encode_features(features: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Numbers, and each feature's columns among them. Text gives a column `name=level` a level."""
    columns = {}
    for name in features.columns:
        cells = features[name].dropna()
        levels = cells.astype(str).value_counts().sort_index() if is_text(cells) else None
        if levels is not None and pd.to_numeric(cells.astype(object), "coerce").nunique() > 2:
            word = cells[pd.to_numeric(cells.astype(object), "coerce").isna()].iloc[0]
            raise InputError(f"The feature {name!r} holds numbers, but also {word!r}.")
        kept = [] if levels is None else list(levels.nlargest(MOST_LEVELS).index)
        columns[name] = [f"{name}={level}" for level in kept] or [name]
    return _encode(features, columns), columns


def encode_row(row: Any, columns: Mapping[str, list[str]]) -> "pd.Series[float]":
    """One new dataset's features: a mapping, a Series, or a table or a file of one row."""
    if isinstance(row, str | os.PathLike):
        row = read_table(row, ReadOptions(header=1, index=False)).frame
    elif isinstance(row, Mapping | pd.Series):
        row = pd.DataFrame([dict(row)])
    elif not isinstance(row, pd.DataFrame):
        row = pd.DataFrame(np.atleast_2d(np.asarray(row, object)))
        if row.shape[1] != len(columns):
            raise InputError(f"There are {len(columns)} features, but {row.shape[1]} values.")
        row.columns = list(columns)
    row = row.rename(columns=str)
    if absent := [name for name in columns if name not in row]:
        raise InputError(f"The new dataset's features lack {listed(absent)}.")
    if len(row) != 1:
        raise InputError(f"Advice is for one dataset, but the features have {len(row):,} rows.")
    return _encode(row, columns).iloc[0]


def _encode(features: pd.DataFrame, columns: Mapping[str, list[str]]) -> pd.DataFrame:
    encoded: dict[str, Any] = {}
    for name, outputs in columns.items():
        cells = features[name].astype(object)
        if outputs != [name]:
            spelt = f"{name}=" + cells.astype(str)
            encoded |= {out: (spelt == out).astype(float).where(cells.notna()) for out in outputs}
        elif is_text(cells):
            raise InputError(f"The feature {name!r} must be a number, not {cells.iloc[0]!r}.")
        else:
            encoded[name] = cells.where(cells.notna(), np.nan).astype(float)
    return pd.DataFrame(encoded, features.index)
