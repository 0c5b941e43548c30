"""Which tables the encoders track has, and what is tried on each."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from metafeatures.encoders.codebooks import ADVISED, CONTROLS
from metafeatures.encoders.columns import open_columns
from metafeatures.learners import ColumnTyper
from metafeatures.metadataset import BuildOptions, TaskTable
from metafeatures.metadataset.tasks import Request, compute_parts
from metafeatures.running import result_key

from .learners import track_learners
from .trials import FIELDS, Trial, run_trials

MIN_ROWS, MIN_LEVELS = 100, 4
SWAPPED_COLUMNS = 2
WHOLE_TABLE = "*"
FORTY_LEVELS = "forty_levels"
FAMILIES = ("forest", "boosting", "linear", "knn")
# Raise it after a change to the encoders, the learners or the trials: stored results carry it.
PROTOCOL = 1


def is_eligible(table: TaskTable) -> bool:
    """Whether a classification task has the rows and the levels for its encoder to matter."""
    levels = [column.nunique() for _, column in table.X.select_dtypes("category").items()]
    return len(table.X) >= MIN_ROWS and max(levels, default=0) >= MIN_LEVELS


def forty_level_rule(levels: Mapping[str, int]) -> dict[str, str]:
    """The common rule of thumb: one-hot under 40 levels, and otherwise target encoding."""
    return {name: "one_hot" if count < 40 else "target" for name, count in levels.items()}


def plan_trials(levels: Mapping[str, int]) -> list[Trial]:
    """Each encoder on all columns; then on one column, while the rest follow the 40-level rule.

    The columns that get a turn are the one with most levels and an arbitrary other.
    """
    learners, usual = list(track_learners()), forty_level_rule(levels)
    widest = max(levels, key=levels.__getitem__)
    swapped = sorted(levels, key=lambda name: (name != widest, result_key(name)))[:SWAPPED_COLUMNS]
    # A lone column's trials are those of the whole table, so their second repeat is free.
    n_repeats = 1 if len(levels) > 1 else 2
    return [
        *(Trial(WHOLE_TABLE, e, dict.fromkeys(levels, e), learners) for e in ADVISED),
        Trial(WHOLE_TABLE, FORTY_LEVELS, usual, learners),
        *(Trial(WHOLE_TABLE, e, dict.fromkeys(levels, e), FAMILIES, 1) for e in CONTROLS),
        *(
            Trial(name, encoder, {**usual, name: encoder}, FAMILIES, n_repeats)
            for name in swapped
            for encoder in ADVISED
        ),
    ]


def score_encoders(tables: Sequence[TaskTable], options: BuildOptions) -> pd.DataFrame:
    """A record for each table, column or whole table, encoder, learner and fold."""
    results, failures = compute_parts(_score, tables, {"all": PROTOCOL}, options, "encoder scores")
    if failures:
        raise RuntimeError(f"{failures[0]}\n{failures[0].failure.traceback}")
    records = [(name, *record) for name, parts in results.items() for record in parts["all"]]
    return pd.DataFrame(records, columns=["task", *FIELDS])


def _score(request: Request) -> dict[str, Any]:
    typed = ColumnTyper().fit_transform(request.table.X)
    return {"all": run_trials(typed, request.table.y, plan_trials(open_columns(typed)))}
