"""Write rows of meta-features as they come, in each output format."""

import csv
import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from metafeatures.batch.rows import Row
from metafeatures.errors import require_extra
from metafeatures.extraction.plan import Plan
from metafeatures.outputs import spreadsheet_cell

TEXT_COLUMNS = ("error", "notes", "made_by")
NAMES_SHOWN = 12
ROWS_PER_GROUP = 1024


def write_json(rows: Iterable[Row], plan: Plan, made_by: dict[str, Any], out: TextIO) -> None:
    """A JSON object on a line for each dataset."""
    for row in rows:
        record = {
            "dataset": str(row.name),
            "values": dict(zip(plan.names, _cells(row, plan), strict=True)),
            "notes": {} if row.values is None else row.values.attrs,
            "error": row.error,
            "made_by": made_by,
        }
        if plan.has_whole_vectors:
            record["labels"] = _labels(row)
        print(json.dumps(record, allow_nan=False), file=out, flush=True)


def write_csv(rows: Iterable[Row], plan: Plan, made_by: dict[str, Any], out: TextIO) -> None:
    """A CSV row for each dataset. No text in it is taken for a formula by a spreadsheet."""
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for position, record in enumerate(_records(rows, plan, made_by)):
        if position == 0:  # Only now, so that a run that fails at once prints nothing.
            writer.writerow(["dataset", *plan.names, *TEXT_COLUMNS])
        writer.writerow(map(_csv_cell, record))


def write_parquet(rows: Iterable[Row], plan: Plan, made_by: dict[str, Any], path: Path) -> None:
    """The columns of the CSV format, typed."""
    arrow, parquet = (require_extra(name, "parquet") for name in ("pyarrow", "pyarrow.parquet"))
    whole = {name for name, step in plan.steps.items() if step.is_whole_vector}
    number, text = arrow.float64(), arrow.string()
    numbers = [(name, arrow.list_(number) if name in whole else number) for name in plan.names]
    schema = arrow.schema([("dataset", text), *numbers, *((name, text) for name in TEXT_COLUMNS)])
    records = _records(rows, plan, made_by)
    with parquet.ParquetWriter(path, schema) as writer:
        while group := list(islice(records, ROWS_PER_GROUP)):
            writer.write_table(
                arrow.table(list(map(list, zip(*group, strict=True))), schema=schema)
            )


def account(attrs: dict[Any, Any]) -> list[str]:
    """How a dataset was read and understood, in sentences."""
    table = attrs["table"]
    settings = [f"{key} {value!r}" for key, value in table.get("read", {}).items() if value]
    sentences = [f"Read with {', '.join(settings)}."] if settings else []
    target = f"target {table['target']!r}" if table.get("target") else "no target column"
    sentences.append(f"{table['rows']:,} rows; {target}; task: {table['task']}.")
    for kind in ("numeric", "categorical"):
        if table[kind]:
            sentences.append(f"{kind.capitalize()}: {_listed(table[kind])}.")
    notes: list[str] = attrs["notes"]
    return sentences + notes


def explain_nans(reasons: Mapping[str, str], outputs: Iterable[str]) -> list[str]:
    """A sentence for each reason. It names a whole measure where all its outputs share the reason.

    >>> explain_nans({"a.sd": "one value", "b.min": "no rows"}, ["a.mean", "a.sd", "b.min"])
    ['NaN in a.sd: one value.', 'NaN in b: no rows.']
    """
    reasons_of: dict[str, set[str | None]] = defaultdict(set)
    for output in outputs:
        reasons_of[output.partition(".")[0]].add(reasons.get(output))
    undefined: dict[str, dict[str, None]] = defaultdict(dict)
    for output, reason in reasons.items():
        measure = output.partition(".")[0]
        undefined[reason][measure if reasons_of[measure] == {reason} else output] = None
    return [f"NaN in {', '.join(names)}: {why}." for why, names in undefined.items()]


def datasets_with_values(path: Path, kind: str) -> set[str] | None:
    """The datasets that have values in an earlier output, or None if the file is not one."""
    columns = ["dataset", "error", "made_by"]
    try:
        if kind == "parquet":
            table = pd.read_parquet(path, columns=columns)
        elif kind == "json":
            table = pd.read_json(path, lines=True, dtype=False)[columns]
        else:
            table = pd.read_csv(path, usecols=columns, dtype=str, keep_default_na=False)
    except (OSError, ValueError, KeyError, TypeError, ImportError):
        return None
    return {name for name, error, _ in table[columns].to_numpy() if pd.isna(error) or not error}


def _records(rows: Iterable[Row], plan: Plan, made_by: dict[str, Any]) -> Iterator[list[Any]]:
    for row in rows:
        notes = None
        if row.values is not None:
            notes = " ".join(
                account(row.values.attrs) + explain_nans(row.values.attrs["reasons"], plan.names)
            )
        name, error, notes = map(_encodable, (str(row.name), row.error, notes))
        yield [name, *_cells(row, plan), error, notes, json.dumps(made_by)]


def _encodable(text: str | None) -> str | None:
    """A file's name need not be valid Unicode."""
    return text and text.encode(errors="backslashreplace").decode()


def _cells(row: Row, plan: Plan) -> list[Any]:
    return [None] * len(plan.names) if row.values is None else list(map(_plain, row.values))


def _labels(row: Row) -> dict[Any, list[Any]]:
    """The column, or the pair of columns, that each element of a whole vector is about."""
    values = {} if row.values is None else row.values.to_dict()
    return {name: v.index.tolist() for name, v in values.items() if isinstance(v, pd.Series)}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | pd.Series):
        return list(map(_plain, value.tolist()))
    return value if math.isfinite(value) else None


def _csv_cell(cell: Any) -> Any:
    """The cell in a form that a spreadsheet takes for a value, never for a formula."""
    return json.dumps(cell) if isinstance(cell, list) else spreadsheet_cell(cell)


def _listed(names: list[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return ", ".join(names[:NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
