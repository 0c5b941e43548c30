"""Give every column a name of its own, and leave out those that hold no attribute."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.errors import unknown_name
from metafeatures.files.options import ReadOptions

# What pandas and R call the column of row names.
INDEX_HEADINGS = ("", "Unnamed: 0", "rownames")


def unique_names(headings: Sequence[str]) -> list[str]:
    """The headings, with the column's number added to any that is empty or repeated.

    No repeat keeps the bare name, so that none is taken for the target by accident.

    >>> unique_names(["a", "", "a", "b"])
    ['a_1', 'column_2', 'a_3', 'b']
    """
    counts = Counter(headings)
    taken, names = set(headings), []
    for number, heading in enumerate(headings, 1):
        name = heading
        if not heading or counts[heading] > 1:
            name = f"{heading or 'column'}_{number}"
            while name in taken:
                name += "_"
            taken.add(name)
        names.append(name)
    return names


def assemble(
    columns: dict[str, Any],
    headings: Sequence[str] | None,
    options: ReadOptions,
    notes: list[str],
) -> pd.DataFrame:
    """The table without dropped columns, row names and unnamed empty columns.

    `headings` is None if the file has no header. `notes` is told what was left out or renamed.
    """
    kept: dict[str, Any] = {}
    is_first = True
    for number, (name, column) in enumerate(columns.items(), 1):
        heading = headings[number - 1] if headings else ""
        if name in options.drop:
            is_first = False
            continue
        if not heading and pd.isna(column).all():
            notes.append(f"Left out column {number}: it has no name and no values.")
            continue
        is_index = is_first and options.index
        if is_first and options.index is None and headings and heading in INDEX_HEADINGS:
            is_index = _are_row_names(column)
        is_first = False
        if is_index:
            notes.append(f"Left out column {number}: row names. To keep it, set --no-index.")
            continue
        if headings and name != heading:
            reason = "its name is repeated" if heading else "it has no name"
            notes.append(f"Called column {number} {name!r}: {reason}.")
        kept[name] = column
    for name in options.drop:
        if name not in columns:
            raise unknown_name("column to drop", name, columns)
    return pd.DataFrame(kept)


def _are_row_names(values: Any) -> bool:
    if values.dtype.kind not in "iO":
        return False
    # Tables joined end to end count from 0 again.
    counting = values.dtype.kind == "i" and (np.diff(values) == 1).sum() > len(values) / 2
    return bool(counting or pd.Index(values).is_unique)
