"""What every reader returns."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class TableFile:
    """A table, and an account of how it was read."""

    frame: pd.DataFrame
    """Every column, the target too: numbers, dates, booleans, text or declared categories."""
    notes: list[str]
    """What was passed over, renamed or read as a gap, in sentences."""
    how: dict[str, Any]
    """The format and its settings, fit for JSON. `target` is there if the source declares one."""
