"""The `@measure` and `@summary` decorators."""

from __future__ import annotations

import functools
import hashlib
import inspect
import marshal
import math
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, cast, get_args, overload

import numpy as np
import pandas as pd

from metafeatures.dataset import TASKS
from metafeatures.dataset.labels import PerColumn, by_column, by_row
from metafeatures.dataset.sparse import TooLargeToBeDense
from metafeatures.errors import InputError, Undefined, unknown_name

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from metafeatures.dataset import Dataset, Task

Function: TypeAlias = Callable[..., Any]
Cost: TypeAlias = Literal["linear", "model", "quadratic"]
COSTS: tuple[Cost, ...] = get_args(Cost)


def source_digest(source: bytes) -> str:
    """The identity of a module's text, the same under either kind of line ending."""
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()


class Contribution:
    """A function with what its author declared about it."""

    def __init__(self, function: Function, *, reference: str = "", version: int = 1) -> None:
        functools.update_wrapper(cast("Function", self), function)
        self.function = function
        # The decorator takes over the function's name, so tell pickle where the function went.
        function.__qualname__ += ".function"
        self.name: str = function.__name__
        self.reference = reference
        self.version = version

    def __repr__(self) -> str:
        return f"<{type(self).__name__.lower()} {self.name}>"

    @property
    def in_catalogue(self) -> bool:
        """Whether it came with the package, and so is a reviewed, versioned definition."""
        package = ("metafeatures.measures.", "metafeatures.summaries.")
        return self.function.__module__.startswith(package)

    def digest(self) -> str:
        """A digest of its module's text or, for a user's own, of its code and its closure."""
        if self.in_catalogue:
            return source_digest(Path(inspect.getfile(self.function)).read_bytes())
        import cloudpickle

        # Later versions of marshal write the same code differently from one run to the next.
        code = marshal.dumps(self.function.__code__, 2)
        return hashlib.sha256(cloudpickle.dumps(self.function) + code).hexdigest()

    @functools.cached_property
    def definition(self) -> str:
        """The docstring, up to its example."""
        return inspect.cleandoc(self.function.__doc__ or "").partition(">>>")[0].strip()

    @property
    def headline(self) -> str:
        """The first paragraph of the definition, on one line."""
        return " ".join(self.definition.partition("\n\n")[0].split())

    @functools.cached_property
    def hyperparameters(self) -> dict[str, Any]:
        """The keyword-only arguments, with their defaults."""
        parameters = inspect.signature(self.function).parameters.values()
        return {p.name: p.default for p in parameters if p.kind is p.KEYWORD_ONLY}

    @functools.cached_property
    def is_vector(self) -> bool:
        """Whether it returns an array. Read from the annotation, so names need no computing."""
        returns = self.function.__annotations__.get("return")
        if returns is None:
            raise InputError(
                f"{self.name} needs a return annotation: `-> float` for a number, "
                "or `-> np.ndarray` for an array."
            )
        name = returns if isinstance(returns, str) else getattr(returns, "__name__", "")
        return name.rpartition(".")[2] not in {"float", "int", "float64", "floating"}


class Measure(Contribution):
    """A function from a `Dataset` to a number or a vector. Made by `@measure`."""

    def __init__(
        self,
        function: Function,
        *,
        tasks: Task | Iterable[Task] = TASKS,
        cost: Cost = "linear",
        range: tuple[float, float] = (-math.inf, math.inf),
        per_row: bool = False,
        per_column: PerColumn | None = None,
        reference: str = "",
        version: int = 1,
    ) -> None:
        super().__init__(function, reference=reference, version=version)
        self.tasks = (tasks,) if isinstance(tasks, str) else tuple(tasks)
        self.cost = cost
        self.range = range
        self.per_row = per_row
        self.per_column = per_column
        for task in self.tasks:
            if task not in TASKS:
                raise unknown_name("task", task, TASKS)
        if cost not in COSTS:
            raise unknown_name("cost", cost, COSTS)
        if per_column not in (None, *get_args(PerColumn)):
            raise unknown_name("kind of column", per_column, get_args(PerColumn))

    def __call__(self, data: Dataset, **hyperparameters: Any) -> Any:
        """The value, with any elements for rows or columns in the caller's order."""
        value = self.labelled(data, **hyperparameters)
        return value.to_numpy() if isinstance(value, pd.Series) else value

    def labelled(self, data: Dataset, **hyperparameters: Any) -> Any:
        """The same, with any elements for columns in a Series under the columns' names."""
        value, seen = self._run(data, hyperparameters)
        if self.per_row:
            return by_row(np.asarray(value), data, seen)
        return by_column(np.asarray(value), seen, self.per_column) if self.per_column else value

    def compute(self, data: Dataset, **hyperparameters: Any) -> Any:
        """The value, with its elements in the dataset's own order."""
        return self._run(data, hyperparameters)[0]

    def _run(self, data: Dataset, hyperparameters: dict[str, Any]) -> tuple[Any, Dataset]:
        """The value, and the part of the data that it describes."""
        if data.task not in self.tasks:
            raise Undefined(f"defined for {' or '.join(self.tasks)}, and the task is {data.task}")
        seen = data if self.cost == "linear" else data.sample
        try:
            return self.function(seen, **hyperparameters), seen
        except TooLargeToBeDense:
            return self.function(data.dense_sample, **hyperparameters), data.dense_sample


class Summary(Contribution):
    """A function from a vector to a number, or to a fixed number of them. Made by `@summary`."""

    def __init__(
        self,
        function: Function,
        *,
        empty: float | None = None,
        reference: str = "",
        version: int = 1,
    ) -> None:
        super().__init__(function, reference=reference, version=version)
        self.empty = empty

    def __call__(self, values: ArrayLike, **hyperparameters: Any) -> Any:
        """The summary of the elements that are defined."""
        vector = np.asarray(values, dtype=np.float64)
        vector = vector[np.isfinite(vector)]
        if len(vector):
            return self.function(vector, **hyperparameters)
        if self.empty is None:
            raise Undefined("no element is defined")
        return self.empty


@overload
def measure(function: Function, /) -> Measure: ...
@overload
def measure(
    *,
    tasks: Task | Iterable[Task] = ...,
    cost: Cost = ...,
    range: tuple[float, float] = ...,
    per_row: bool = ...,
    per_column: PerColumn | None = ...,
    reference: str = ...,
    version: int = ...,
) -> Callable[[Function], Measure]: ...
def measure(function: Function | None = None, /, **declared: Any) -> Any:
    """Declare a function of a `Dataset` to be a measure.

    Parameters
    ----------
    tasks
        Where it is defined, among `classification`, `regression` and `unsupervised`; all three
        by default.
    cost
        `linear` in the rows (sorting counts), `model` if it fits one, or `quadratic`. The last
        two are handed `data.sample`, which holds no copies of rows and at most `max_rows` rows.
    range
        The least and the greatest value that it can return.
    per_row
        Whether it returns an element for each row, which callers then get in their own order.
    per_column
        Which columns it returns an element for. Callers then get the elements in their own order,
        under the columns' names. `table` is every raw column, `numbers` the raw numeric ones and
        `levels` the raw categorical ones; `numeric` and `categorical` are the columns of those
        views. `numeric pairs` run (2, 1), (3, 1), (3, 2) and so on, and `categorical pairs` run
        (1, 2), (1, 3), ..., (2, 1).
    reference
        Where the definition is published.
    version
        The definition's version. Raise it whenever values change.
    """
    return Measure(function, **declared) if function else functools.partial(Measure, **declared)


@overload
def summary(function: Function, /) -> Summary: ...
@overload
def summary(
    *, empty: float | None = ..., reference: str = ..., version: int = ...
) -> Callable[[Function], Summary]: ...
def summary(function: Function | None = None, /, **declared: Any) -> Any:
    """Declare a function of a vector to be a summary. It is handed finite values, at least one.

    Parameters
    ----------
    empty
        Its value when no element is defined; by default it is then undefined too.
    reference, version
        As for `measure`.
    """
    return Summary(function, **declared) if function else functools.partial(Summary, **declared)
