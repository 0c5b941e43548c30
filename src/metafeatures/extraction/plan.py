"""Turn a request into the measures to run and the names of their outputs, without any data."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numpy as np

from metafeatures.catalogue import (
    COSTS,
    Contribution,
    Cost,
    Measure,
    Summary,
    curated_measures,
    curated_summaries,
    groups,
    load_measure,
    load_summary,
    measure_entries,
    summary_entries,
)
from metafeatures.catalogue.frozen import frozen_sets
from metafeatures.catalogue.standard import PYMFE_GROUPS, STANDARD_MEASURES
from metafeatures.errors import InputError, Undefined, unknown_name

Measures: TypeAlias = str | Measure | Iterable[str | Measure]
Summaries: TypeAlias = str | Summary | Iterable[str | Summary] | None
Hyperparameters: TypeAlias = Mapping[str, Mapping[str, Any]]

C = TypeVar("C", bound=Contribution)

RELATIVE = "relative"
RANKED = PYMFE_GROUPS["landmarking"]


class Reduction(NamedTuple):
    """A summary, ready to apply."""

    summary: Summary
    arguments: dict[str, Any]
    suffixes: tuple[str, ...]
    """`("sd",)`, or `("histogram.0", "histogram.1", ...)`."""


class Step(NamedTuple):
    """A measure, ready to run."""

    measure: Measure
    arguments: dict[str, Any]
    reductions: dict[str, Reduction]
    """By summary name. Empty for a scalar measure, and for a vector that is returned whole."""

    @property
    def is_whole_vector(self) -> bool:
        return self.measure.is_vector and not self.reductions

    @property
    def outputs(self) -> list[str]:
        name = self.measure.name
        suffixes = [suffix for each in self.reductions.values() for suffix in each.suffixes]
        return [f"{name}.{suffix}" for suffix in suffixes] or [name]


@dataclass
class Plan:
    """What to compute. `names` holds the outputs that were asked for, in order."""

    steps: dict[str, Step] = field(default_factory=dict)
    names: list[str] = field(default_factory=list)

    @property
    def has_whole_vectors(self) -> bool:
        return any(step.is_whole_vector for step in self.steps.values())


def make_plan(
    measures: Measures = "curated",
    summaries: Summaries = "curated",
    params: Hyperparameters | None = None,
    summary_params: Hyperparameters | None = None,
    max_cost: Cost | None = None,
) -> Plan:
    """Resolve a request. The arguments are those of `extract`."""
    if max_cost not in (None, *COSTS):
        raise unknown_name("cost", max_cost, COSTS)
    planner = _Planner(_choose_summaries(summaries), summary_params or {})
    for item in _items(measures):
        for choice in _expand(item):
            planner.choose(choice, COSTS[: COSTS.index(max_cost) + 1] if max_cost else COSTS)
    plan = planner.plan
    if not plan.names:
        raise InputError("The request selects no measure.")
    plan.names = list(dict.fromkeys(plan.names))
    _set_hyperparameters(plan, params or {})
    return plan


class _Planner:
    def __init__(self, summaries: list[Summary], summary_params: Hyperparameters) -> None:
        self.plan = Plan()
        self._summary_params = summary_params
        self._reductions = {summary.name: self._reduction(summary) for summary in summaries}
        for name in summary_params.keys() - self._reductions.keys():
            self._reduction(load_summary(name))  # A misspelling is an error even if unused.

    def choose(self, choice: str | Measure, costs: tuple[Cost, ...]) -> None:
        """Add a measure, or an output such as `cor.mean` or `one_nn.mean.relative`."""
        if isinstance(choice, Measure):
            measure, parts = choice, []
        else:
            name, *parts = choice.split(".")
            measure = load_measure(name)
        relative = parts[-1:] == [RELATIVE]
        parts = parts[: len(parts) - relative]
        if relative and measure.name not in RANKED:
            raise InputError(f"Only these landmarkers have relative ranks: {', '.join(RANKED)}.")
        if parts and not measure.is_vector:
            raise InputError(f"{measure.name} is a single number, so there is no {choice!r}.")
        needed = [load_measure(name) for name in RANKED] if relative else [measure]
        if any(each.cost not in costs for each in needed):
            return

        reductions = self._reductions if measure.is_vector else {}
        if parts:
            named = reductions.get(parts[0]) or self._reduction(load_summary(parts[0]))
            reductions = {parts[0]: named}
        outputs = Step(measure, {}, reductions).outputs
        if parts[1:]:
            wanted = ".".join([measure.name, *parts])
            if wanted not in outputs:
                raise unknown_name("output", wanted, outputs)
            outputs = [wanted]
        if relative and not reductions:
            return  # Whole vectors have no rank.
        for each in needed:
            step = self.plan.steps.setdefault(each.name, Step(each, {}, {}))
            if step.measure.function is not each.function:
                raise InputError(f"Two different measures are named {each.name!r}.")
            step.reductions.update(reductions)
        self.plan.names += [f"{name}.{RELATIVE}" for name in outputs] if relative else outputs

    def _reduction(self, summary: Summary) -> Reduction:
        arguments = dict(self._summary_params.get(summary.name, {}))
        _check_names(arguments, [summary])
        if not summary.is_vector and not any(map(np.iterable, arguments.values())):
            return Reduction(summary, arguments, (summary.name,))
        try:
            probe = summary(np.arange(1.0, 33.0) ** 2, **arguments)
        except (Undefined, TypeError, ValueError) as error:
            raise InputError(f"{summary.name} does not work with {arguments}: {error}") from error
        suffixes = [f"{summary.name}.{i}" for i in range(np.size(probe))]
        return Reduction(summary, arguments, tuple(suffixes) if np.ndim(probe) else (summary.name,))


def _items(request: str | C | Iterable[str | C]) -> Iterator[str | C]:
    several = isinstance(request, Iterable) and not isinstance(request, str)
    for item in cast("Iterable[str | C]", request if several else [request]):
        if isinstance(item, str):
            yield from filter(None, map(str.strip, item.split(",")))
        elif isinstance(item, Contribution):
            yield item
        else:
            raise InputError(f"{item!r} is neither a name nor a @measure or @summary function.")


def _expand(item: str | Measure) -> Iterable[str | Measure]:
    """The members of a set or a group; any other valid item stands for itself."""
    if not isinstance(item, str) or (name := item.partition(".")[0]) in measure_entries():
        return [item]
    ranks = [f"{name}.{RELATIVE}" for name in RANKED]
    sets = {"standard": STANDARD_MEASURES, "all": [*measure_entries(), *ranks], RELATIVE: ranks}
    sets |= frozen_sets()
    if item == "curated":
        return curated_measures()
    if item in sets:
        return sets[item]
    if (group := item.replace("_", "-")) in groups():
        return groups()[group]
    raise unknown_name("measure", name, ["curated", *sets, *groups(), *measure_entries()])


def _choose_summaries(request: Summaries) -> list[Summary]:
    chosen: list[Summary] = []
    for item in () if request is None else _items(request):
        if item == "curated":
            chosen += map(load_summary, curated_summaries())
        elif item == "all":
            chosen += map(load_summary, summary_entries())
        else:
            chosen.append(load_summary(item) if isinstance(item, str) else item)
    return chosen


def _set_hyperparameters(plan: Plan, params: Hyperparameters) -> None:
    """A group's settings reach each member that takes them; a measure's own come on top."""
    for key in sorted(params, key=lambda key: key in plan.steps):
        if key in plan.steps:
            members = [plan.steps[key].measure]
        else:
            members = [load_measure(str(name).partition(".")[0]) for name in _expand(key)]
        _check_names(params[key], members)
        for member in members:
            if member.name in plan.steps:
                taken = {k: v for k, v in params[key].items() if k in member.hyperparameters}
                plan.steps[member.name].arguments.update(taken)


def _check_names(arguments: Mapping[str, Any], takers: Iterable[Contribution]) -> None:
    for name in arguments:
        known = dict.fromkeys(key for taker in takers for key in taker.hyperparameters)
        if name not in known:
            raise unknown_name("hyperparameter", name, known)
