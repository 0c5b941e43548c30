"""The table format of `extract`: each value, its place in the reference, and what it means."""

import shutil
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING, Any, TextIO

import numpy as np
import pandas as pd

from metafeatures.batch.rows import Row
from metafeatures.batch.writers import account, explain_nans
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Plan, Step
from metafeatures.outputs import printable

if TYPE_CHECKING:
    from metafeatures.metadataset.similarity import Neighbourhood

HEADER = ("output", "value", "percentile", "meaning")
NARROWEST_MEANING = 24
UNWRAPPED = 10**6


def print_values(rows: Iterable[Row], plan: Plan, out: TextIO, notes_out: TextIO) -> None:
    """A block for each dataset that has values. How it was read goes to `notes_out`."""
    width = shutil.get_terminal_size().columns if out.isatty() else UNWRAPPED
    known_values, separator = cache(partial(_known_values, plan)), ""
    for row in rows:
        if row.values is None:
            continue
        print(separator + printable(str(row.name)), file=out, flush=True)
        separator = "\n"
        for sentence in account(row.values.attrs):
            print(f"  {printable(sentence)}", file=notes_out, flush=True)

        task = row.values.attrs["table"]["task"]
        percentiles, footnotes = _place(row.values, task, known_values)
        footnotes += _explain_absences(row.values, plan, task)
        lines = list(_table(row.values, percentiles, plan, width - 2))
        lines += [""] * bool(lines and footnotes)
        for footnote in footnotes:
            lines += textwrap.wrap(printable(footnote), width - 2, subsequent_indent="  ")
        print(*(f"  {line}".rstrip() for line in lines), sep="\n", file=out)


def _place(
    values: "pd.Series[Any]", task: str, known_values: Callable[[str], "Neighbourhood | None"]
) -> tuple["pd.Series[float]", list[str]]:
    """The percentiles of the outputs that have one, and a footnote on them."""
    track = "regression" if task == "regression" else "classification"
    try:
        known = known_values(track)
    except InputError as error:  # The values are worth having without them.
        return pd.Series(dtype=float), [f"There are no percentiles. {error}"]
    if known is None:
        return pd.Series(dtype=float), []
    footnote = f"Percentiles are among the reference's {len(known.values):,} {track} tables."
    return known.percentiles(values).dropna(), [footnote]


def _known_values(plan: Plan, track: str) -> "Neighbourhood | None":
    """The reference's values of those outputs that it computed in the same way."""
    from metafeatures.metadataset import load_track
    from metafeatures.metadataset.similarity import Neighbourhood

    values = load_track(track).values
    comparable = [
        name
        for name in plan.names
        if name in values and _has_defaults(plan.steps[_measure_of(name)])
    ]
    values = values[comparable]
    return Neighbourhood(values) if values.notna().to_numpy().any() else None


def _has_defaults(step: Step) -> bool:
    return not (step.arguments or any(each.arguments for each in step.reductions.values()))


def _table(
    values: "pd.Series[Any]", percentiles: "pd.Series[float]", plan: Plan, width: int
) -> Iterator[str]:
    cells = [
        (name, _number(value), f"{100 * percentiles[name]:.0f}" if name in percentiles else "")
        for name, value in zip(plan.names, values, strict=True)
        if np.ndim(value) or name not in values.attrs["reasons"]
    ]
    if not cells:
        return
    a, b, c = (max(map(len, column)) for column in zip(HEADER, *cells, strict=False))
    layout = f"{{:<{a}}}  {{:>{b}}}  {{:>{c}}}  {{}}"
    room = max(width - len(layout.format(*[""] * len(HEADER))), NARROWEST_MEANING)
    yield layout.format(*HEADER)
    for name, outputs in groupby(cells, lambda cell: _measure_of(cell[0])):
        first_sentence = plan.steps[name].measure.headline.split(". ")[0].removesuffix(".")
        for output, words in zip_longest(outputs, textwrap.wrap(first_sentence, room)):
            yield layout.format(*(output or ("", "", "")), words or "")


def _explain_absences(values: "pd.Series[Any]", plan: Plan, task: str) -> list[str]:
    other_tasks = [name for name, step in plan.steps.items() if task not in step.measure.tasks]
    reasons = {
        output: reason
        for output, reason in values.attrs["reasons"].items()
        if _measure_of(output) not in other_tasks
    }
    sentences = explain_nans(reasons, plan.names)
    if other_tasks:
        lead = "Need a target (--target COLUMN)" if task == "unsupervised" else f"Not for {task}"
        sentences.insert(0, f"{lead}: {', '.join(other_tasks)}.")
    return sentences


def _measure_of(output: str) -> str:
    return output.partition(".")[0]


def _number(value: Any) -> str:
    if np.ndim(value):
        return np.array2string(np.asarray(value), UNWRAPPED, 4, threshold=8, separator=", ")
    return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
