"""A task's table as one file that is named by its content and loads in about a millisecond.

A line of JSON gives the column names and levels. The cells follow as little-endian float64, column
by column, with the target last.
"""

import hashlib
import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def encode_table(X: pd.DataFrame, y: "pd.Series[Any]") -> bytes:
    """The file's content. Columns that are not plain numbers become categories of text."""
    header, cells = [], []
    for name, column in [*X.items(), (y.name or "target", y)]:
        if column.dtype.kind in "iuf":
            levels, values = None, column.to_numpy(dtype=float, na_value=np.nan)
        else:
            values, found = pd.factorize(column.astype("string"), sort=True)
            levels = list(found)
        header.append([str(name), levels])
        cells.append(np.where(np.isnan(values), np.nan, values))  # one bit pattern for every NaN
    return json.dumps(header).encode() + b"\n" + np.array(cells, dtype="<f8").tobytes()


def decode_table(content: bytes) -> "tuple[pd.DataFrame, pd.Series[Any]]":
    line, _, body = content.partition(b"\n")
    header = json.loads(line)
    cells = np.frombuffer(body, dtype="<f8").reshape(len(header), -1)
    *columns, (target, y) = (
        (name, values if levels is None else pd.Categorical.from_codes(values.astype(int), levels))
        for (name, levels), values in zip(header, cells, strict=True)
    )
    return pd.DataFrame(dict(columns)), pd.Series(y, name=target, copy=True)


def table_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def write_table(folder: Path, content: bytes) -> str:
    """Store a table under its digest, whole or not at all, and return the digest."""
    digest = table_digest(content)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as partial:
        partial.write(content)
    Path(partial.name).replace(folder / digest)
    return digest


def read_table(folder: Path, digest: str) -> bytes | None:
    """The table with this digest, or None if it is absent or damaged."""
    try:
        content = (folder / digest).read_bytes()
    except FileNotFoundError:
        return None
    return content if table_digest(content) == digest else None
