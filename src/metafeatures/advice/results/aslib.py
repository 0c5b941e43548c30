"""A scenario in the format of ASlib (Bischl and others, 2016)."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from metafeatures.advice.results.features import encode_features
from metafeatures.advice.results.names import heading, match_names
from metafeatures.advice.results.scores import spread_runs
from metafeatures.errors import InputError, unknown_name
from metafeatures.files import read_table
from metafeatures.metadataset import MetaDataset

DESCRIPTION = "description.txt"
TIMEOUT_FACTOR = 10
_PER_MEASURE = ("maximize", "performance_type")


def is_scenario(location: Any) -> bool:
    return isinstance(location, str | os.PathLike) and Path(location, DESCRIPTION).is_file()


def read_scenario(folder: Path, metric: str | None = None) -> MetaDataset:
    """The runs, features and folds. `metric` is one of its measures, by default the first.

    A run time counts as ten times the cutoff unless the run ended well within it. Repeated
    features are averaged, and of repeated cross-validations the first is used.
    """
    about = _description(folder / DESCRIPTION)
    measures = [str(name) for name in about["performance_measures"]]
    if metric not in (None, *measures):
        raise unknown_name("performance measure", metric, measures)
    which = measures.index(metric) if metric else 0
    metric = measures[which]
    maximize, kind = ((about[key] * len(measures))[which] for key in _PER_MEASURE)

    runs = _read(folder / "algorithm_runs.arff", n_columns=4)
    scores = runs[heading(runs, [metric.lower()]) or runs.columns[2 + which]].astype(float)
    cutoff = pd.to_numeric(pd.Series(about.get("algorithm_cutoff_time")), "coerce").max()
    if kind == "runtime" and cutoff > 0:
        solved = (runs.iloc[:, -1].astype(str) == "ok") & ~(scores > cutoff)
        scores, metric = scores.where(solved, TIMEOUT_FACTOR * cutoff), f"PAR{TIMEOUT_FACTOR}"
    meta = MetaDataset.from_scores("mixed", spread_runs(runs.iloc[:, 1], scores), metric=metric)
    names, tasks = meta.tasks.index, meta.tasks

    features = _read(folder / "feature_values.arff", n_columns=2).iloc[:, 1:]
    match_names(features.index.unique(), names, "features")
    values, columns = encode_features(features.dropna(axis=1, how="all"))
    values = values.where(np.isfinite).groupby(level=0).mean().loc[names]
    if (folder / "cv.arff").exists():
        folds = _read(folder / "cv.arff", n_columns=2)
        folds = folds[folds.iloc[:, 0] == folds.iloc[:, 0].min()]
        match_names(folds.index, names, "folds")
        tasks = tasks.assign(fold=folds.iloc[:, 1].astype(int))
    minimize = str(maximize).lower() != "true"
    return replace(meta, tasks=tasks, values=values, features=columns, minimize=minimize)


def _description(path: Path) -> dict[str, list[Any]]:
    """Every entry as a list, since scenarios often leave out the dash before a single item."""
    import yaml

    try:
        entries = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not YAML: {error}") from error
    for key in ("performance_measures", *_PER_MEASURE):
        if not isinstance(entries, dict) or entries.get(key) in (None, []):
            raise InputError(f"{path} does not state {key}.")
    return {key: item if isinstance(item, list) else [item] for key, item in entries.items()}


def _read(path: Path, n_columns: int) -> pd.DataFrame:
    """The columns after the instance's name. The format fixes their order, not their spelling."""
    frame = read_table(path).frame
    if frame.shape[1] <= n_columns:
        raise InputError(f"{path} has {frame.shape[1]} columns, and needs {n_columns + 1}.")
    names = frame.pop(frame.columns[0])
    spelt = names.map("{:.15g}".format) if names.dtype.kind in "iuf" else names.astype(str)
    return frame.set_axis(pd.Index(spelt, dtype=object, name="task"))
