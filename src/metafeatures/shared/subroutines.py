"""Compile the parts of a large kernel cheaply."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])


def subroutine(function: F) -> F:
    """Let kernels call `function`, which must not allocate arrays.

    It gets no entry from Python and counts no references, so it compiles faster than a kernel
    and costs less to call.
    """
    register_jitable(_nrt=False, error_model="numpy")(function)
    return function
