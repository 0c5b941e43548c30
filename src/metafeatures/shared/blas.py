"""Hold BLAS to one thread, because it adds in an order that depends on its thread count."""

import sys
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController


def one_blas_thread() -> Any:
    """A context in which each BLAS library that is loaded by now has one thread."""
    return _libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas")


@cache
def _libraries(with_scipy: bool) -> Any:
    """Finding them is slow, so it is done again only when SciPy has brought its own."""
    return ThreadpoolController()
