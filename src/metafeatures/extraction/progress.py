"""Show how far a long call has come."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 2


def with_progress(items: Iterable[T], activity: str, total: int) -> Iterable[T]:
    """`items`, with a bar once they have taken a while, in a terminal or a notebook."""
    if not ((sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules):
        return items
    from tqdm import tqdm

    # Steps differ too much in length for a rate or a time left to mean anything.
    layout = "{desc}: {n}/{total} |{bar}| {elapsed}"
    return tqdm(items, activity, total, False, delay=QUIET_SECONDS, miniters=1, bar_format=layout)
