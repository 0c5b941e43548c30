"""Carry out a plan on one dataset."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.catalogue import Contribution
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError, MeasureError, Undefined
from metafeatures.extraction.plan import RANKED, RELATIVE, Plan, Step
from metafeatures.extraction.progress import with_progress
from metafeatures.shared.blas import one_blas_thread


@dataclass
class Results:
    """Everything that a plan computed, by output name."""

    values: dict[str, Any] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each NaN is one."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time in each measure, by its name, and in each summary, by its first output."""
    lengths: dict[str, int] = field(default_factory=dict)
    """How many elements each vector measure returned."""

    def set_undefined(self, names: list[str], reason: str) -> None:
        self.values.update(dict.fromkeys(names, math.nan))
        self.reasons.update(dict.fromkeys(names, reason))

    def set_number(self, name: str, number: float) -> None:
        if math.isfinite(number):
            self.values[name] = number
        else:
            cause = "0/0 or the like" if math.isnan(number) else "infinity"
            self.set_undefined([name], f"the definition gives {cause} here")


def run_plan(
    plan: Plan, data: Dataset, *, labelled: bool = True, progress: bool = False
) -> Results:
    """Run each step. A measure that crashes raises `MeasureError`.

    Whole vectors come in the caller's order and under its names, if `labelled`. With `progress`,
    a long run shows a bar.
    """
    results, steps = Results(), plan.steps.values()
    with one_blas_thread(), np.errstate(all="ignore"):
        for step in with_progress(steps, "Measuring", len(steps)) if progress else steps:
            _run_step(step, data, results, labelled)
    add_ranks(plan, results)
    return results


def add_ranks(plan: Plan, results: Results) -> None:
    """Add the relative landmarks that the plan names, once the landmarkers are there."""
    for name in plan.names:
        if name.endswith(f".{RELATIVE}"):
            _rank(name, results)


def _run_step(step: Step, data: Dataset, results: Results, labelled: bool) -> None:
    measure = step.measure
    # Summaries add up the elements in canonical order, so the layout cannot move the last bit.
    function = measure.labelled if labelled and step.is_whole_vector else measure.compute
    started = time.perf_counter()
    try:
        value = _call(measure, function, data, step.arguments, int(measure.is_vector))
    except Undefined as reason:
        results.set_undefined(step.outputs, str(reason))
        return
    finally:
        results.seconds[measure.name] = time.perf_counter() - started
    if not measure.is_vector:
        results.set_number(measure.name, float(value))
        return

    results.lengths[measure.name] = len(value)
    if not step.reductions:
        results.values[measure.name] = value.copy()
        if not np.isfinite(value).all():
            results.reasons[measure.name] = "the definition gives no number for some elements"
    for summary, arguments, suffixes in step.reductions.values():
        names = [f"{measure.name}.{suffix}" for suffix in suffixes]
        started = time.perf_counter()
        try:
            numbers = _call(summary, summary, value, arguments, None).ravel().tolist()
        except Undefined as reason:
            results.set_undefined(names, str(reason))
        else:
            if len(numbers) != len(names):
                raise MeasureError(f"{summary.name} must always return {len(names)} number(s).")
            for name, number in zip(names, numbers, strict=True):
                results.set_number(name, number)
        results.seconds[names[0]] = time.perf_counter() - started


def _call(
    owner: Contribution,
    function: Callable[..., Any],
    subject: Any,
    arguments: dict[str, Any],
    ndim: int | None,
) -> Any:
    try:
        returned = function(subject, **arguments)
        value = np.asarray(returned, dtype=np.float64)
    except (Undefined, InputError, MemoryError):
        raise
    except Exception as error:
        cause = f"Check its settings, {arguments}" if arguments else "This is a bug in it"
        raise MeasureError(f"{owner.name} failed with {error!r}. {cause}.") from error
    if returned is None or ndim not in (None, value.ndim):
        promised = "a 1-D array" if owner.is_vector else "a number"
        found = "None" if returned is None else f"shape {value.shape}"
        raise MeasureError(f"{owner.name} is annotated to return {promised}, but gave {found}.")
    is_labelled = isinstance(returned, pd.Series) and function == getattr(owner, "labelled", None)
    return pd.Series(value, returned.index) if is_labelled else value


def _rank(name: str, results: Results) -> None:
    """A landmarker's rank among the seven, from 1 for the smallest; ties share their mean rank."""
    output = name.removesuffix(f".{RELATIVE}")
    suffix = output.partition(".")[2]
    scores = {f"{rival}.{suffix}": results.values[f"{rival}.{suffix}"] for rival in RANKED}
    for rival, score in scores.items():
        if math.isnan(score):
            results.set_undefined([name], f"{rival} is undefined: {results.reasons[rival]}")
            return
    own = scores[output]
    results.values[name] = 0.5 + sum((s < own) + (s == own) / 2 for s in scores.values())
