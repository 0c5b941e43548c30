"""Which tables the encoders track has, and what is tried on each."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd

from metafeatures.encoders.evidence import WHOLE_TABLE
from metafeatures.encoders.names import ADVISED, CONTROLS, FAMILIES
from metafeatures.learners import ColumnTyper
from metafeatures.metadataset import BuildOptions, TaskTable
from metafeatures.metadataset.tasks import Request, compute_parts
from metafeatures.running import result_key

from .learners import track_learners
from .trials import FIELDS, Trial, run_trials

TRACK = "encoders"
MIN_ROWS, MIN_LEVELS = 100, 4
SWAPPED_COLUMNS = 2
FORTY_LEVELS = "forty_levels"
# Raise it after a change to the encoders, the learners or the trials: stored results carry it.
PROTOCOL = 1


def is_eligible(table: TaskTable) -> bool:
    """Whether a classification task has the rows and the levels for its encoder to matter."""
    levels = [column.nunique() for _, column in table.X.select_dtypes("category").items()]
    return len(table.X) >= MIN_ROWS and max(levels, default=0) >= MIN_LEVELS


def forty_level_rule(levels: Mapping[str, int]) -> dict[str, str]:
    """The common rule of thumb: one-hot under 40 levels, and otherwise target encoding."""
    return {name: "one_hot" if count < 40 else "target" for name, count in levels.items()}


def swapped_columns(levels: Mapping[str, int]) -> list[str]:
    """The column with most levels, and an arbitrary other."""
    widest = max(levels, key=levels.__getitem__)
    return sorted(levels, key=lambda name: (name != widest, result_key(name)))[:SWAPPED_COLUMNS]


def plan_trials(levels: Mapping[str, int]) -> list[Trial]:
    """Each encoder on all columns; then on one column, while the rest follow the 40-level rule."""
    learners, usual = list(track_learners()), forty_level_rule(levels)
    # A lone column's trials are those of the whole table, so their second repeat is free.
    n_repeats = 1 if len(levels) > 1 else 2
    return [
        *(Trial(WHOLE_TABLE, e, dict.fromkeys(levels, e), learners) for e in ADVISED),
        Trial(WHOLE_TABLE, FORTY_LEVELS, usual, learners),
        *(Trial(WHOLE_TABLE, e, dict.fromkeys(levels, e), FAMILIES, 1) for e in CONTROLS),
        *(
            Trial(name, encoder, {**usual, name: encoder}, FAMILIES, n_repeats)
            for name in swapped_columns(levels)
            for encoder in ADVISED
        ),
    ]


def run_plans(
    tables: Sequence[TaskTable],
    plans: Mapping[str, Sequence[Trial]],
    options: BuildOptions,
    name: str = "all",
) -> pd.DataFrame:
    """A record for each table, each trial in its plan, each learner and each fold.

    Results are stored by table and ``name``, so plans other than ``plan_trials`` need their own.
    """
    run = partial(_run, plans)
    results, failures = compute_parts(run, tables, {name: PROTOCOL}, options, "encoder scores")
    if failures:
        raise RuntimeError(f"{failures[0]}\n{failures[0].failure.traceback}")
    records = [(task, *record) for task, parts in results.items() for record in parts[name]]
    return pd.DataFrame(records, columns=["task", *FIELDS])


def _run(plans: Mapping[str, Sequence[Trial]], request: Request) -> dict[str, Any]:
    table, (name,) = request
    return {name: run_trials(ColumnTyper().fit_transform(table.X), table.y, plans[table.name])}
