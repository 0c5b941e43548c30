"""The tasks that run a measure or a summary. Only child processes call them."""

import doctest
import inspect
import numbers
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.arrays import Vector
from metafeatures.catalogue import Contribution, Measure, load_summary, summary_entries
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, Undefined
from metafeatures.extraction.engine import run_plan
from metafeatures.extraction.plan import Plan, make_plan

from ..trials.examination import Values
from .invariance import dependences
from .probes import probe_dataset, untouched_dataset, vectors
from .source import Source
from .views import TableRequest
from .watching import Observation, identical, watch

_loaded: dict[Source, list[Contribution]] = {}


class Parameter(NamedTuple):
    name: str
    is_positional: bool
    is_keyword_only: bool
    has_default: bool
    is_annotated: bool


@dataclass(frozen=True)
class Declaration:
    """What a contribution says of itself. `is_vector` is None without a return annotation."""

    subject: str
    name: str
    line: int
    parameters: list[Parameter]
    is_vector: bool | None
    definition: str
    examples: list[str]
    tasks: tuple[str, ...] | None = None
    range: tuple[float, float] = (-np.inf, np.inf)
    per_row: bool = False


class Returned(NamedTuple):
    """A call's result: its type's name, its numbers if it is numeric, and the input's rows."""

    type_name: str
    numbers: Vector | None
    n_rows: int


def load(source: Source) -> Observation:
    """Run the module afresh. The value lists what it declares."""

    def declarations() -> list[Declaration]:
        members = vars(source.execute()).values()
        found = [
            m for m in members if isinstance(m, Contribution) and m.__module__ == source.module
        ]
        _loaded[source] = list(dict.fromkeys(found))
        _plan.cache_clear()
        return [_declaration(each) for each in _loaded[source]]

    return watch(declarations, source.path)


def run_example(source: Source) -> Observation:
    """Run the docstring's example. The value is doctest's account of any failure."""
    (contribution,) = _loaded[source]
    names = {"Dataset": Dataset, "np": np, "pd": pd, **contribution.function.__globals__}
    test = doctest.DocTestParser().get_doctest(contribution.__doc__ or "", names, "", None, None)
    runner = doctest.DebugRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )

    def account() -> str:
        if any(example.options.get(doctest.SKIP) for example in test.examples):
            return "A line of the example is skipped"
        try:
            runner.run(test)
        except doctest.DocTestFailure as failure:
            example, got = failure.example, failure.got.strip() or "nothing"
            return f"{example.source.strip()} gave {got}, not {example.want.strip() or 'nothing'}"
        except doctest.UnexpectedException as failure:
            return f"{failure.example.source.strip()} raised {failure.exc_info[1]!r}"
        return ""

    return watch(account, source.path)


def observe(request: tuple[Source, str, bool]) -> Observation:
    """Call it on the named probe: a new one or, if `used`, one that has been worked on."""
    source, probe, used = request
    (contribution,) = _loaded[source]
    if not isinstance(contribution, Measure):
        summary: Any = contribution
        return watch(lambda: _returned(summary(vectors()[probe]), 0), source.path)
    data = probe_dataset(probe)
    if used:
        for view in ("categorical", "numeric", "frame"):
            with suppress(Undefined):
                getattr(data, view)
        watch(lambda: contribution.compute(data), source.path)
    n_rows = data.n_rows if contribution.cost == "linear" else data.sample.n_rows
    seen = watch(lambda: _returned(contribution.compute(data), n_rows), source.path)
    return replace(seen, changed=_changed_part(data, untouched_dataset(probe)))


def find_dependences(source: Source) -> Observation:
    """The value says which changes to a table's columns move it."""
    contribution: Any = _loaded[source][0]
    return watch(lambda: dependences(contribution), source.path)


def outputs_on(request: tuple[Source, tuple[str, ...], TableRequest]) -> Observation:
    """Its outputs on one table of the corpus, exactly as `extract` gives them.

    The partners are the summaries that reduce a measure, or the measures that a summary reduces.
    """
    source, partners, table = request
    data, own_seconds = table.dataset(), 0.0

    def outputs() -> dict[str, float]:
        nonlocal own_seconds
        plan = _plan(source, partners)
        results = run_plan(plan, data)
        own = [name for name in plan.names if "." in name]
        own_seconds = sum(results.seconds.get(name, 0.0) for name in own)
        return {name: results.values[name] for name in own or plan.names}

    seen = watch(outputs, source.path)
    is_measure = isinstance(_loaded[source][0], Measure)
    return seen if is_measure else replace(seen, seconds=own_seconds)


def summaries_compared(source: Source) -> tuple[Values, dict[str, Values]]:
    """The values of a summary, and of each in the catalogue, on the same varied vectors."""
    rng = np.random.default_rng(0)
    samples = [
        np.round(rng.gamma(rng.uniform(0.5, 5), size=size) * rng.lognormal() + rng.normal(), 1)
        for size in rng.integers(5, 40, size=100)
    ]

    def values(summary: Any) -> Values:
        rows = [watch(lambda: summary(s), source.path).value for s in samples]  # noqa: B023
        table = pd.DataFrame([[np.nan] if row is None else np.ravel(row) for row in rows])
        return {"vectors": {str(name): table[name].to_numpy(float) for name in table}}

    others = {
        name: values(load_summary(name)) for name in summary_entries() if name != source.path.stem
    }
    return values(_loaded[source][0]), others


@cache
def _plan(source: Source, partners: tuple[str, ...]) -> Plan:
    contribution: Any = _loaded[source][0]
    if isinstance(contribution, Measure):
        return make_plan(contribution, partners)
    plan = make_plan(partners, contribution)
    steps = {name: step for name, step in plan.steps.items() if step.reductions}
    return Plan(steps, [name for step in steps.values() for name in step.outputs])


def _declaration(contribution: Contribution) -> Declaration:
    try:
        is_vector: bool | None = contribution.is_vector
    except InputError:
        is_vector = None
    declared = Declaration(
        type(contribution).__name__.lower(),
        contribution.name,
        inspect.unwrap(contribution.function).__code__.co_firstlineno,
        [
            Parameter(
                p.name,
                p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD),
                p.kind is p.KEYWORD_ONLY,
                p.default is not p.empty,
                p.annotation is not p.empty,
            )
            for p in inspect.signature(contribution.function).parameters.values()
        ],
        is_vector,
        contribution.definition,
        _examples(contribution),
    )
    if not isinstance(contribution, Measure):
        return declared
    low, high = map(float, contribution.range)
    return replace(
        declared, tasks=contribution.tasks, range=(low, high), per_row=contribution.per_row
    )


def _examples(contribution: Contribution) -> list[str]:
    try:
        examples = doctest.DocTestParser().get_examples(contribution.__doc__ or "")
    except ValueError:  # Malformed prompts or indentation.
        return []
    return [example.source for example in examples]


def _returned(value: Any, n_rows: int) -> Returned:
    numeric = None
    if isinstance(value, numbers.Real | np.generic | np.ndarray | pd.Series | list | tuple):
        array = np.asarray(value)
        numeric = array.astype(np.float64) if array.dtype.kind in "biuf" else None
    return Returned(type(value).__name__, numeric, n_rows)


def _changed_part(data: Dataset, fresh: Dataset) -> str | None:
    """The first part of a dataset, or of a sample that it keeps, that is not as it should be."""
    for name in sorted(vars(data).keys() - {"memo", "_notes", "_samples", "_distinct"}):
        if not (hasattr(fresh, name) and identical(getattr(fresh, name), getattr(data, name))):
            return f"data.{name.lstrip('_')}"
    kept = [(sample, fresh.sample_of(*shape)) for shape, sample in data._samples.items()]
    if vars(data).get("_distinct"):
        kept.append((data.distinct, fresh.distinct))
    return next(filter(None, (_changed_part(*pair) for pair in kept)), None)
