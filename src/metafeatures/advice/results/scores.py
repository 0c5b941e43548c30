"""Scores as people keep them: datasets by algorithms, or a row for each run."""

import re
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from metafeatures.advice.results.names import (
    ALGORITHM_HEADINGS,
    by_dataset,
    heading,
    is_text,
)
from metafeatures.errors import InputError, listed, unknown_name

_RUN_LABEL = re.compile(
    r"(run|rep|repeat|repetition|replicat(e|ion)|seed|random_state|fold|split|trial|level_\d)"
    r"([ _]?(id|nr|no|number|status))?|status",
    re.IGNORECASE,
)


class Scores(NamedTuple):
    """A column for each algorithm, indexed by dataset and repeat; NaN for a missing run."""

    runs: pd.DataFrame
    metric: str


def read_scores(table: Any, metric: str | None = None) -> Scores:
    """Read a file or a table. `metric` names the score, and its column if a row is a run."""
    frame = by_dataset(table)
    frame = frame[[name for name in frame.columns if not _RUN_LABEL.fullmatch(name)]]
    texts = [name for name in frame.columns if is_text(frame[name])]
    algorithm = heading(frame, ALGORITHM_HEADINGS)
    if algorithm is None and texts and frame.index.has_duplicates:
        algorithm = texts[0]
    if algorithm is None or not frame.index.has_duplicates:
        repeat = frame.groupby(level="task").cumcount().rename("repeat")
        return Scores(_numbers(frame).set_index(repeat, append=True), metric or "score")

    algorithms = frame.pop(algorithm)
    if algorithms.isna().any():
        raise InputError(f"{algorithms.isna().sum():,} runs name no algorithm.")
    column = _score_column(frame, metric)
    labels = frame[[name for name in texts if name not in (algorithm, column)]]
    mixed = labels.groupby([frame.index, algorithms.to_numpy()], observed=True).nunique().max() > 1
    if mixed.any():
        raise InputError(
            f"Runs of one algorithm on one dataset differ in {listed(mixed.index[mixed])}, and "
            "would be averaged. Keep one kind of run, or make that part of the algorithm's name."
        )
    return Scores(spread_runs(algorithms, _numbers(frame[[column]])[column]), column)


def spread_runs(algorithms: "pd.Series[Any]", scores: "pd.Series[float]") -> pd.DataFrame:
    """`Scores.runs`, from two columns that are indexed by dataset."""
    keys = pd.DataFrame({"task": scores.index, "algorithm": algorithms.astype(str).to_numpy()})
    keys["repeat"] = keys.groupby(["task", "algorithm"]).cumcount()
    runs = keys.assign(score=scores.to_numpy())
    spread = runs.pivot(index=["task", "repeat"], columns="algorithm", values="score")
    return spread.rename_axis(columns=None)


def _score_column(frame: pd.DataFrame, metric: str | None) -> str:
    if metric in frame.columns:
        return str(metric)
    numeric = [name for name in frame.columns if not is_text(frame[name])] or list(frame.columns)
    if len(numeric) == 1:
        return numeric[0]
    if metric is not None:
        raise unknown_name("column of scores", metric, numeric)
    if column := heading(frame, ("score",)):
        return column
    raise InputError(
        f"Name the column of scores with metric= or --metric. There are: {listed(numeric)}."
        if numeric
        else "The runs have no column of scores."
    )


def _numbers(frame: pd.DataFrame) -> pd.DataFrame:
    numbers: pd.DataFrame = frame.astype(object).apply(pd.to_numeric, errors="coerce").astype(float)
    unusable = frame.notna().to_numpy() & ~np.isfinite(numbers.to_numpy())
    if unusable.any():
        row, column = np.argwhere(unusable)[0]
        raise InputError(
            f"The score of {frame.index[row]!r} under {frame.columns[column]!r} is "
            f"{str(frame.iloc[row, column])!r}. Give a failed run a finite penalty, and leave a "
            "run that was never made empty."
        )
    return numbers
