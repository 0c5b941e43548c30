"""A short race on a sample, to settle a choice that the measures leave open."""

import math
from typing import Any

import pandas as pd

from metafeatures.advice.forecast import Forecast
from metafeatures.advice.race.growth import at_full_size
from metafeatures.advice.race.schedule import choose_race
from metafeatures.dataset import Dataset
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset

DEFAULT_BUDGET = 1.0


def check_budget(budget: float) -> None:
    if not (isinstance(budget, int | float) and 0 <= budget < math.inf):
        raise InputError(f"The budget is a number from 0, not {budget!r}.")


def settle(
    forecast: Forecast, meta: MetaDataset, data: Dataset, budget: float
) -> tuple[Forecast, dict[str, Any] | None]:
    """The forecast after a race among the panel's learners, and its account, if one was run."""
    learners = meta.scores.columns
    race = choose_race(forecast, list(learners), data, budget)
    if race is None:
        return forecast, None
    from metafeatures.advice.race.running import run_race

    if (draws := run_race(race, data)) is None:
        return forecast, None
    scores = at_full_size(draws, race.learners, data.distinct.n_rows / race.as_table_of, meta)
    account = {
        "scores": dict(zip(race.learners, draws.mean(axis=0).tolist(), strict=True)),
        "training_rows": race.n_training,
        "folds": race.n_folds,
        "work": round(race.work, 3),
    }
    return forecast.given(learners.get_indexer(pd.Index(race.learners)), scores), account
