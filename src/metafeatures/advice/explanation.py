"""The grounds for one piece of advice and the doubts about it, in values that JSON can hold."""

import math
from typing import Any

import pandas as pd

from metafeatures.advice.inputs import SIZES
from metafeatures.dataset import Dataset
from metafeatures.metadataset import MetaDataset
from metafeatures.metadataset.similarity import Placement

N_SHOWN = 5
_FAR_BEYOND = 2


def similar_tasks(meta: MetaDataset, placement: Placement) -> list[dict[str, Any]]:
    """The nearest known tasks, one of a family, each with the learner that did best on it."""
    winners = meta.best.to_dict()
    return [
        {"dataset": name, "distance": distance, "best": winners[name]}
        for name, distance in placement.nearest.head(N_SHOWN).items()
    ]


def telling_outputs(
    effects: "pd.Series[float]", values: "pd.Series[float]", placement: Placement
) -> list[dict[str, Any]]:
    """The outputs with the largest effects. An undefined one has None as value and percentile."""
    sizes = effects[effects != 0].abs().sort_values(ascending=False, kind="stable")
    return [
        {
            "measure": name,
            "value": finite_or_none(values[name]),
            "percentile": finite_or_none(100 * placement.percentiles[name]),
            "effect": float(effects[name]),
        }
        for name in sizes.index[:N_SHOWN]
    ]


def differences(meta: MetaDataset, data: Dataset | None, placement: Placement) -> list[str]:
    """The ways in which a table is unlike every known one; none, for most tables.

    Ranks cannot tell a table a little wider than all others from one far wider, so sizes are
    compared as well. Too many rows are no difference, since a sample is measured.
    """
    found = []
    counts = (data.n_rows, data.n_columns, len(data.classes)) if data else ()
    sizes = dict(zip(SIZES, counts, strict=False))
    for output in (name for name in sizes if name in meta.measures and sizes[name]):
        size, least, most = sizes[output], meta.values[output].min(), meta.values[output].max()
        if size < least / _FAR_BEYOND or (size > most * _FAR_BEYOND and output != "nr_inst"):
            found.append(
                f"it has {size:,.0f} {SIZES[output]}, and they have {least:,.0f} to {most:,.0f}"
            )
    if placement.is_unlike_any:
        found.append("its meta-features are further from theirs than 99% are from one another")
    return found


def finite_or_none(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None
