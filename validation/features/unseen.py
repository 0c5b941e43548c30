"""Values that a column does not hold, but that tomorrow's rows might."""

import itertools
import string
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd


def with_unseen_value(rows: pd.DataFrame, column: "pd.Series[Any]") -> pd.DataFrame | None:
    """The rows, with a value that `column` lacks in their column of its name, if there is one."""
    seen = set(column.dropna().unique().tolist())
    for value in _lookalikes(seen, column):
        if value not in seen:
            dtype = column.dtype
            if isinstance(dtype, pd.CategoricalDtype):
                levels = dict.fromkeys([*dtype.categories, value])
                dtype = pd.CategoricalDtype(list(levels), dtype.ordered)
            changed = rows.copy()
            changed[column.name] = pd.Series(value, rows.index, dtype)
            return changed
    return None


def _lookalikes(seen: set[Any], column: "pd.Series[Any]") -> Iterator[Any]:
    """Values in the column's own style, so that a feature that parses them still can."""
    kind = pd.api.types.infer_dtype(list(seen))
    if kind == "boolean":
        yield from (False, True)
    elif kind in ("integer", "floating", "mixed-integer-float"):
        numbers = sorted(filter(np.isfinite, seen)) or [0]
        if all(number % 1 == 0 for number in numbers):
            yield from (number + 1 for number in numbers)
        else:
            yield from ((low + high) / 2 for low, high in itertools.pairwise(numbers))
            yield numbers[-1] + 1
    elif kind == "datetime":
        yield max(seen) + pd.Timedelta(days=366)
    elif texts := [value for value in column.value_counts().index if isinstance(value, str)]:
        text = texts[0]
        for position in reversed(range(len(text))):
            for alphabet in string.digits, string.ascii_lowercase, string.ascii_uppercase:
                if text[position] in alphabet:
                    yield from (text[:position] + each + text[position + 1 :] for each in alphabet)
        yield from (text + "x" * n for n in itertools.count(1))
