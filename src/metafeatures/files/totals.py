"""Find, by their arithmetic, the rows that only add up others."""

import re
from typing import Any

import numpy as np

from metafeatures.arrays import Vector
from metafeatures.cells import Cells

SUBTOTAL = re.compile(r"sub-? ?total\b.*|.+ (?:sub)?total", re.IGNORECASE)
FEWEST_PARTS = 6
SMALLEST_SUM = 20


def total_rows(columns: dict[str, Any], texts: list[Cells]) -> list[int]:
    """Labelled subtotals of the rows above them, or a first or last row that sums the rest."""
    numbers = [
        column
        for column in columns.values()
        if isinstance(column, np.ndarray) and column.dtype.kind in "if"
    ]
    for cells in texts:
        if "total" in "".join(cells.texts).lower():
            is_labelled = [bool(SUBTOTAL.fullmatch(text)) for text in cells.texts]
            rows = np.flatnonzero(cells.spread(is_labelled, bool, False))
            if len(rows) > 1 and any(_are_subtotals(column, rows) for column in numbers):
                return list(rows.tolist())
    for row in (0, len(numbers[0]) - 1) if numbers and len(numbers[0]) > FEWEST_PARTS else ():
        n_sums = sum(_is_total(column, row) for column in numbers[:20])
        is_blank = n_sums and any(not [*cells.texts, ""][cells.codes[row]] for cells in texts)
        if n_sums > 1 or is_blank:
            return [row]
    return []


def _are_subtotals(column: Vector, rows: Any) -> bool:
    parts = np.nan_to_num(column[: rows[-1] + 1])
    sums = np.add.reduceat(parts, np.append(0, rows[:-1] + 1))
    return bool(np.all(parts[rows] != 0) and np.allclose(sums, 2 * parts[rows], rtol=1e-3))


def _is_total(column: Vector, row: int) -> bool:
    total = float(column[row])
    # One look at a few other rows spares most columns the sum.
    if not SMALLEST_SUM <= total < np.inf or (column[1:FEWEST_PARTS] > total / 2).any():
        return False
    others = np.delete(column, row)
    return bool(np.count_nonzero(others > 0) > 2 and abs(np.nansum(others) - total) < 1e-6 * total)
