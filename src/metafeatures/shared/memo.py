"""The `@shared` decorator."""

import functools
import inspect
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from metafeatures.arrays import read_only
from metafeatures.dataset import Dataset

P = ParamSpec("P")
R = TypeVar("R")


def shared(function: Callable[Concatenate[Dataset, P], R]) -> Callable[Concatenate[Dataset, P], R]:
    """Compute `function(data, ...)` once per dataset and arguments, and lock its arrays.

    The result lives on the dataset, and is freed with it. Defaults count as given, so `f(data)`
    and `f(data, ddof=1)` share one result.
    """
    parameters = list(inspect.signature(function).parameters.values())[1:]
    defaults = {parameter.name: parameter.default for parameter in parameters}

    @functools.wraps(function)
    def memoised(data: Dataset, /, *args: P.args, **kwargs: P.kwargs) -> R:
        key: Hashable = function
        if defaults:
            arguments = defaults | dict(zip(defaults, args, strict=False)) | kwargs
            key = (function, *map(_hashable, arguments.values()))
        if key not in data.memo:
            data.memo[key] = read_only(function(data, *args, **kwargs))
        return cast("R", data.memo[key])

    return memoised


def _hashable(argument: Any) -> Hashable:
    if argument is None or isinstance(argument, int):  # The usual case, and the quickest test.
        return argument
    if isinstance(argument, Mapping):
        return frozenset((name, _hashable(value)) for name, value in argument.items())
    if isinstance(argument, list):
        return tuple(map(_hashable, argument))
    return cast("Hashable", argument)
