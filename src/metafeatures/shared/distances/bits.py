"""Sets of rows or columns, stored 64 to a word."""

from typing import Any, TypeAlias

import numpy as np
from numba import types
from numba.extending import lower_builtin, type_callable
from numpy.typing import NDArray

Words: TypeAlias = NDArray[np.uint64]


def count_bits(word: Any) -> int:
    """The number of ones in a word. Inside a kernel it is a single instruction."""
    return int(word).bit_count()


def _generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
    return builder.ctpop(arguments[0])


type_callable(count_bits)(lambda _context: lambda word: types.int64)
lower_builtin(count_bits, types.uint64)(_generate)  # type: ignore[no-untyped-call]
