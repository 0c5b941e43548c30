"""Confidence intervals for meta-features, from resamples of the rows."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.catalogue import Cost
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.extraction.engine import run_plan
from metafeatures.extraction.plan import (
    RANKED,
    RELATIVE,
    Hyperparameters,
    Measures,
    Plan,
    Summaries,
    make_plan,
)
from metafeatures.extraction.progress import with_progress
from metafeatures.extraction.single import as_dataset, extract_planned

LOCATIONS = ("mean", "median", "min", "max", "quantiles")
"""The summaries that lie in their measure's own range."""
SUMMARY_RANGES = {"histogram": (0.0, 1.0), RELATIVE: (1.0, float(len(RANKED)))}


def extract_intervals(
    X: Any,
    y: Any = None,
    *,
    resamples: int = 128,
    confidence: float = 0.95,
    measures: Measures = "curated",
    summaries: Summaries = "curated",
    params: Hyperparameters | None = None,
    summary_params: Hyperparameters | None = None,
    max_cost: Cost | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Meta-features with intervals that hold them: columns `value`, `lower` and `upper`.

    Each of the `resamples` is a random half of the rows, which varies about as much as a new table
    would. Unlike a draw with replacement, it makes no row its own neighbour. Resamples on which an
    output is undefined are left out of its interval, whose level is `confidence`. The other
    arguments, and `attrs`, are those of `extract`.

    >>> extract_intervals([[1], [2], [3], [4]], measures="nr_inst")
             value  lower  upper
    nr_inst    4.0    4.0    4.0
    """
    plan = make_plan(measures, summaries, params, summary_params, max_cost)
    check_bootstrap(plan, resamples, [confidence])
    data = as_dataset(X, y, **settings)
    values = extract_planned(plan, data)
    halves = with_progress(_halves(data, resamples), "Resampling", resamples)
    tail = (1 - confidence) / 2
    replicates = _replicates(plan, data, halves)
    low, middle, high = _quantiles(replicates, [tail, 0.5, 1 - tail])
    value = values.to_numpy()
    least, greatest = np.transpose(
        [_range(plan, *each) for each in zip(plan.names, replicates.T, strict=True)]
    )
    # A count varies twice as much in twice the rows, and a measure of pure noise half as much.
    is_size = (least >= 0) & (middle > 0)
    growth = np.divide(value, middle, out=np.ones_like(value), where=is_size).clip(0.5, 2)
    lower = np.maximum(value - growth * (middle - low), np.minimum(least, value))
    upper = np.minimum(value + growth * (high - middle), np.maximum(greatest, value))
    table = pd.DataFrame({"value": values, "lower": lower, "upper": upper})
    table.attrs = values.attrs
    for name in table.index[table["lower"].isna()]:
        table.attrs["reasons"].setdefault(name, "it is undefined on every resample")
    return table


def check_bootstrap(plan: Plan, resamples: int, confidences: Sequence[float]) -> None:
    """Refuse settings that can give no interval."""
    if plan.has_whole_vectors:
        raise InputError("Intervals need single numbers, so choose at least one summary.")
    if resamples < 1:
        raise InputError(f"The number of resamples must be at least 1, not {resamples}.")
    for confidence in confidences:
        if not 0 <= confidence <= 1:
            raise InputError(f"The confidence must be between 0 and 1, not {confidence}.")


def basic_intervals(
    plan: Plan,
    data: Dataset,
    estimates: Vector,
    resamples: Iterable[Integers],
    confidences: Sequence[float],
) -> Matrix:
    """pymfe's basic bootstrap. For each output, the lower bounds and then the upper ones."""
    tails = (1 - np.asarray(confidences)) / 2
    quantiles = _quantiles(_replicates(plan, data, resamples), [*(1 - tails), *tails])
    return np.transpose(2 * estimates - quantiles)


def _halves(data: Dataset, count: int) -> Iterator[Integers]:
    """Copies of a row go with it, since they add nothing to what the table knows."""
    rng, originals = data.rng(), np.unique(data.originals)
    for _ in range(count):
        half = rng.choice(originals, max(1, len(originals) // 2), replace=False)
        yield np.flatnonzero(np.isin(data.originals, half))


def _replicates(plan: Plan, data: Dataset, resamples: Iterable[Integers]) -> Matrix:
    runs = (run_plan(plan, data.take(rows)).values for rows in resamples)
    return np.array([[values[name] for name in plan.names] for values in runs])


def _quantiles(replicates: Matrix, shares: Sequence[float]) -> Matrix:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice")
        return np.asarray(np.nanquantile(replicates, shares, axis=0))


def _range(plan: Plan, output: str, replicates: Vector) -> tuple[float, float]:
    name, *parts = output.split(".")
    summary = RELATIVE if RELATIVE in parts else "".join(parts[:1])
    if summary in ("", *LOCATIONS):
        return plan.steps[name].measure.range
    may_be_negative = summary in ("skewness", "kurtosis") or (replicates < 0).any()
    return SUMMARY_RANGES.get(summary, (-math.inf if may_be_negative else 0, math.inf))
