"""Give results and descriptions the shapes that pymfe returns."""

from typing import Any

import pandas as pd

from metafeatures.catalogue import load_measure
from metafeatures.extraction.engine import Results
from metafeatures.extraction.mfe.names import GROUP_OF

TIMINGS = ("avg", "avg_summ", "total", "total_summ")


def as_columns(names: list[str], results: Results, timing: str | None) -> dict[str, Any]:
    """Names, values and, if asked for, times."""
    columns = {"mtf_names": names, "mtf_vals": [results.values[name] for name in names]}
    if timing is not None:
        columns["mtf_time"] = [_seconds(name, results, timing) for name in names]
    return columns


def as_type(columns: dict[str, Any], out_type: type) -> Any:
    """The columns as a tuple, a dict or a DataFrame."""
    if out_type is tuple:
        return tuple(columns.values())
    if out_type is dict:
        return columns
    if out_type is not pd.DataFrame:
        raise TypeError(f"out_type must be tuple, dict or pandas.DataFrame, not {out_type!r}.")
    names, *rows = columns.values()
    return pd.DataFrame(rows, ["values", "time"] if len(rows) > 1 else None, names)


def description(names: list[str], with_references: bool) -> tuple[list[list[str]], str]:
    """A header and a row for each measure, as lists and as a drawn table."""
    from tabulate import tabulate

    rows = [["Group", "Meta-feature name", "Description", "Reference"]]
    for measure in map(load_measure, names):
        rows.append([GROUP_OF[measure.name], measure.name, measure.headline, measure.reference])
    rows = [row if with_references else row[:-1] for row in rows]
    return rows, tabulate(rows[1:], rows[0], "grid", maxcolwidths=40 if names else None)


def _seconds(output: str, results: Results, timing: str) -> float:
    output = output.removesuffix(".relative")
    measure, _, summary = output.partition(".")
    if summary.partition(".")[2] not in ("", "0"):
        return 0.0  # Only the first slot of a vector summary carries time.
    seconds = results.seconds[measure]
    if timing.startswith("avg"):
        seconds /= results.lengths.get(measure) or 1
    if summary and timing.endswith("_summ"):
        seconds += results.seconds.get(output, 0.0)
    return seconds
