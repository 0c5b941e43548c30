"""The largest inputs that the package takes. Anything beyond them is refused before any work."""

from metafeatures.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 25_000
MAX_CELLS = 1_000_000_000
MAX_CLASSES = 5_000
MAX_LEVELS = 10_000
"""In a column whose rare levels are not pooled."""


def check_shape(
    n_rows: int, n_columns: int, subject: str = "The table", *, n_cells: int | None = None
) -> None:
    """Refuse a table that is past a limit. Of a sparse one, only the stored `n_cells` count."""
    for size, limit, unit in (
        (n_rows, MAX_ROWS, "rows"),
        (n_columns, MAX_COLUMNS, "columns"),
        (n_rows * n_columns if n_cells is None else n_cells, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"{subject} has {size:,} {unit}; the limit is {limit:,}.")
