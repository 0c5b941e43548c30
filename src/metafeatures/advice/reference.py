"""Advice from the reference meta-dataset that comes with the package."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import pandas as pd

from metafeatures.advice.advisor import Advisor
from metafeatures.advice.forecast import DEFAULT_LEVEL
from metafeatures.advice.race import DEFAULT_BUDGET
from metafeatures.advice.tables import require_target
from metafeatures.dataset import ColumnType, Dataset, Task
from metafeatures.extraction.single import as_dataset
from metafeatures.metadataset import MetaDataset, load_track


def recommend(
    X: Any,
    y: Any = None,
    *,
    task: Task | None = None,
    types: Mapping[Any, ColumnType] | None = None,
    level: float = DEFAULT_LEVEL,
    budget: float = DEFAULT_BUDGET,
    seed: int = 0,
) -> pd.DataFrame:
    """Rank learners for a table, by its measures and, if they leave doubt, a short race.

    Parameters
    ----------
    X, y, task, types
        The table and its target; see `Dataset`. `y` may name a column of `X`.
    level
        The share of tables on which a gap should fall in its interval.
    budget
        The work that the race may do; 1 is about a CPU second. With 0, no learner is fitted.
    seed
        For the measures, the samples, the race and the pipelines.

    Returns
    -------
    DataFrame
        A row for each learner, in the order in which to try them: the first has the least expected
        gap to the best learner, and each later one adds most to those above it.

        - `expected_gap`, `gap_low`, `gap_high`: its gap, in the units of `attrs["metric"]`.
        - `gap_so_far`: the expected gap of the best among this row and those above.
        - `estimator`: an unfitted pipeline that takes the raw table.

        `attrs` also holds the `similar` datasets, the `measures` that mattered, the `race`,
        whether the table is `unlike_any` known one, and `notes` on the limits of this advice.

    Examples
    --------
    >>> from metafeatures import load_example
    >>> X, y = load_example()
    >>> recommend(X, y)["estimator"].iloc[0].fit(X, y).classes_.tolist()
    ['cider', 'prime', 'table']
    """
    data = as_dataset(X, y, task=task, types=types, seed=seed)
    advisor = reference_advisor(data)
    return advisor.add_pipelines(
        advisor.rank(advisor.describe(data), level, budget), data, types, y
    )


def reference_advisor(data: Dataset) -> Advisor:
    """The advisor for this type of table, from the curated measures on the bundled reference."""
    require_target(data)
    return advisor_of_track(load_track(data.task))


@lru_cache(maxsize=2)
def advisor_of_track(meta: MetaDataset) -> Advisor:
    """The advisor that `recommend` would use if this were the reference."""
    return Advisor(meta, list(meta.scores.columns), ["curated", "nr_inst"], quick=True)
