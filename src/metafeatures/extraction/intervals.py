"""Bootstrap confidence intervals for meta-features."""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.catalogue import Cost
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.extraction.engine import run_plan
from metafeatures.extraction.plan import Hyperparameters, Measures, Plan, Summaries, make_plan
from metafeatures.extraction.single import as_dataset, extract_planned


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
    """Meta-features with basic bootstrap intervals: columns `value`, `lower` and `upper`.

    Each resample draws rows with replacement, and is filled, binned and encoded afresh. Those on
    which an output is undefined are left out of its interval. The other arguments, and `attrs`,
    are those of `extract`.

    >>> extract_intervals([[1], [2], [3], [4]], measures="nr_inst")
             value  lower  upper
    nr_inst    4.0    4.0    4.0
    """
    plan = make_plan(measures, summaries, params, summary_params, max_cost)
    check_bootstrap(plan, resamples, [confidence])
    data = as_dataset(X, y, **settings)
    values = extract_planned(plan, data)
    rng = data.rng()
    draws = (rng.integers(data.n_rows, size=data.n_rows) for _ in range(resamples))
    shown = tqdm(draws, "Resampling", resamples, leave=False, disable=None, delay=2)
    bounds = basic_intervals(plan, data, values.to_numpy(), shown, [confidence])
    table = pd.DataFrame({"value": values, "lower": bounds[:, 0], "upper": bounds[:, 1]})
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
    """A row per output: the lower bound at each confidence, then the upper bounds."""
    replicates = []
    for rows in resamples:
        values = run_plan(plan, data.take(rows)).values
        replicates.append([values[name] for name in plan.names])
    tails = (1 - np.asarray(confidences)) / 2
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice")
        quantiles = np.nanquantile(replicates, np.append(1 - tails, tails), axis=0)
    return np.transpose(2 * estimates - quantiles)
