"""Give every column a name of its own, and leave out those that hold no attribute."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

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


def leave_out_fillers(
    columns: dict[str, Any], headings: Sequence[str], has_header: bool, index: bool | None
) -> list[str]:
    """Remove row names and unnamed empty columns. Say so, and say what was renamed."""
    notes = []
    first = True
    for number, (name, heading) in enumerate(zip(list(columns), headings, strict=True), 1):
        if not heading and pd.isna(columns[name]).all():
            del columns[name]
            notes.append(f"Left out column {number}: it has no name and no values.")
            continue
        guessed = (
            first and has_header and heading in INDEX_HEADINGS and _are_row_names(columns[name])
        )
        if first and (guessed if index is None else index):
            del columns[name]
            notes.append(f"Left out column {number}: row names. To keep it, set --no-index.")
        elif has_header and name != heading:
            reason = "its name is repeated" if heading else "it has no name"
            notes.append(f"Called column {number} {name!r}: {reason}.")
        first = False
    return notes


def _are_row_names(values: Any) -> bool:
    if values.dtype.kind not in "iO":
        return False
    # Tables joined end to end count from 0 again.
    counting = values.dtype.kind == "i" and (np.diff(values) == 1).sum() > len(values) / 2
    return bool(counting or pd.Index(values).is_unique)
