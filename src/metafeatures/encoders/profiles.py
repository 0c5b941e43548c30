"""The meta-features that encoder advice reads. They see the raw levels, before any encoding."""

from typing import Any

import numpy as np
import pandas as pd

from metafeatures.dataset import Dataset
from metafeatures.dataset.views import Encoding
from metafeatures.errors import InputError
from metafeatures.extraction.engine import run_plan
from metafeatures.extraction.plan import make_plan
from metafeatures.shared.levels import column_levels

_COLUMN_MEASURES = (
    "cardinality",
    "cardinality_ratio",
    "level_evenness",
    "top_level_share",
    "rare_row_share",
    "unseen_rate",
    "missing_level_share",
    "cramers_v",
    "target_encoding_r2",
    "order_signal",
    "count_signal",
    "redundancy",
    "eta_squared",
)
_LANDMARK_ROWS, _LANDMARK_LEVELS = 1000, 8


def open_columns(data: Dataset) -> dict[str, int]:
    """The columns whose encoder matters: those of over two levels, "missing" among them."""
    sizes = column_levels(data).sizes.tolist() if data.table.levels else []
    named = zip(categorical_names(data), sizes, strict=True)
    return {name: size for name, size in named if size > 2}


def categorical_names(data: Dataset) -> list[str]:
    kinds = zip(data.table.names, data.table.is_categorical, strict=True)
    names = [str(name) for name, is_categorical in kinds if is_categorical]
    if len(set(names)) < len(names):
        raise InputError("Several categorical columns have the same name. Rename them.")
    return names


def profile(data: Dataset, level: str) -> pd.DataFrame:
    """A row for each of the ``open_columns``; or, at the ``"dataset"`` level, one for them all."""
    vectors = run_plan(make_plan(_COLUMN_MEASURES, None), data, labelled=False).values
    columns = pd.DataFrame(vectors, categorical_names(data)).loc[list(open_columns(data))]
    columns["overfit"] = columns.pop("eta_squared") - columns["target_encoding_r2"]
    classes = np.bincount(data.target) if data.task == "classification" else np.array([np.nan])
    whole = {
        "nr_inst": data.n_rows,
        "nr_attr": data.n_columns,
        "open_columns": len(columns),
        "nr_class": len(data.classes) or np.nan,
        "freq_class.max": classes.max() / data.n_rows,
        "categorical_share": len(data.table.levels) / data.n_columns,
        "one_hot_width_ratio": columns["cardinality_ratio"].sum(),
    }
    if level == "column":
        return columns.assign(**whole)
    summaries = {"min": columns.min(), "mean": columns.mean(), "max": columns.max()}
    summarised = {f"{m}.{s}": values[m] for m in columns.columns for s, values in summaries.items()}
    return pd.DataFrame([summarised | whole])


def landmarks(data: Dataset) -> "pd.Series[Any]":
    """The scores of a stump and a linear model, and their difference, on a small, narrow copy."""
    small = Dataset(
        data.frame,
        data.target,
        task=data.task,
        max_rows=_LANDMARK_ROWS,
        encoding=Encoding(max_levels=_LANDMARK_LEVELS),
    ).sample
    settings = {"landmarking": {"num_cv_folds": 3, "score": "balanced-accuracy"}}
    scores = run_plan(make_plan(["best_node", "linear_discr"], "mean", settings), small).values
    lead = scores["best_node.mean"] - scores["linear_discr.mean"]
    return pd.Series({**scores, "stump_lead": lead})
