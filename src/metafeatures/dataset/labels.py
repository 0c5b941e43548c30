"""Name the elements of a measure's vector, and put them back in the caller's order."""

from typing import Literal, TypeAlias

PerColumn: TypeAlias = Literal[
    "table", "numbers", "levels", "numeric", "categorical", "numeric pairs", "categorical pairs"
]
