"""What a user would want to know about a table before fitting anything to it."""

import hashlib
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.dataset import Dataset
from metafeatures.numerics import midranks
from metafeatures.reports.columns import Column
from metafeatures.reports.plots import percent
from metafeatures.shared import sample_skewness

FEWEST_ROWS = 20
MOST_NAMED, MOST_PAIRS = 12, 5
MOST_CORRELATED_ROWS, MOST_CORRELATED_COLUMNS = 3000, 2000
LEAK = {"classification": 0.9, "regression": 0.98}
CORRELATED, NEAR_COPY = 0.9, 0.99
NEARLY_CONSTANT, OFTEN_MISSING, SKEWED = 0.95, 0.3, 3
ROWS_PER_LEVEL = 5
TARGET_NAMES = (  # The surest first.
    re.compile(r"target|label|class|y|outcome|response"),
    re.compile(
        r"(.*[ _.-])?(target|label|outcome|churn(ed)?|default(ed)?|fraud|survived|diagnosis"
        r"|species|(sale)?price)"
    ),
)


class Remark(NamedTuple):
    title: str
    text: str


def remarks(columns: Sequence[Column], data: Dataset) -> list[Remark]:
    """The remarks on a table, with those that could spoil a model first."""
    predictors = [column for column in columns if column.role == "predictor"]
    varying = [column for column in predictors if column.top_share < NEARLY_CONSTANT]
    copies = _copies(varying)
    rows = data.sample_of(MOST_CORRELATED_ROWS).row_numbers
    too_few = Remark("Few rows", f"Leaks and correlations are looked for from {FEWEST_ROWS} rows.")
    return [
        *[too_few] * (len(rows) < FEWEST_ROWS),
        *(_likely_target(predictors) if data.task == "unsupervised" else _leaks(predictors, data)),
        *_left_out(columns, data),
        *_copied_rows(data),
        *(
            Remark("Copied columns", f"{_named(group)} hold the same values, or a recoding.")
            for group in copies
            if len(group) > 1
        ),
        *_correlated([first for first, *_ in copies if first.levels is None], rows),
        *_uninformative(predictors),
        *_skewed(varying),
    ]


def explained_share(cells: Vector, data: Dataset) -> float:
    """The share of the target's variation that any function of these cells could explain.

    Rows are sorted by the column, and each is compared with the next, as in von Neumann's ratio.
    That needs no model, treats missing cells as a value, and gives an identifier no credit.
    """
    # Ties must fall in an order that owes nothing to the target.
    shuffled = data.rng().permutation(data.n_rows)
    order = shuffled[np.argsort(cells[data.row_numbers[shuffled]], kind="stable")]
    if data.task == "classification":
        steps = np.diff(data.target[order]) != 0
        expected = 1 - np.square(np.bincount(data.target) / data.n_rows).sum()
    else:
        ranks = midranks(data.target[:, None])[:, 0]
        steps, expected = np.square(np.diff(ranks[order])), 2 * ranks.var()
    return float(1 - steps.mean() / expected) if expected else 0.0


def rank_correlations(columns: Matrix) -> Matrix:
    """Between each two columns' ranks, on the rows that have both; NaN if those are too few."""
    ranks = pd.DataFrame(columns).rank(pct=True).to_numpy() - 0.5
    filled, ranks = np.isfinite(ranks).astype(float), np.nan_to_num(ranks)
    counts, sums = filled.T @ filled, ranks.T @ filled
    spreads = counts * (np.square(ranks).T @ filled) - np.square(sums)
    defined = (counts >= FEWEST_ROWS) & (np.minimum(spreads, spreads.T) > 1e-6)
    scales = np.sqrt(np.where(defined, spreads * spreads.T, np.nan))
    return np.asarray((counts * (ranks.T @ ranks) - sums * sums.T) / scales)


def _likely_target(predictors: Sequence[Column]) -> Iterator[Remark]:
    possible = [c for c in predictors if c.n_distinct > 1 and c.kind in ("number", "category")]
    if len(predictors) < 2 or not possible:
        return
    named = [c for names in TARGET_NAMES for c in possible[::-1] if names.fullmatch(c.name.lower())]
    name = (named or possible[::-1])[0].name
    why = "by its name" if named else "as it is the last column that could be one"
    option = f"--target{'=' if name.startswith('-') else ' '}{shlex.quote(name)}"
    yield Remark("A likely target", f"{name!r} may be the target, {why}. If so, pass {option}.")


def _leaks(predictors: Sequence[Column], data: Dataset) -> Iterator[Remark]:
    sample = data.sample
    if sample.n_rows < FEWEST_ROWS:
        return
    shares = {column: explained_share(column.cells, sample) for column in predictors}
    for column in sorted(shares, key=lambda each: -shares[each])[:MOST_NAMED]:
        if shares[column] >= LEAK[data.task]:
            yield Remark(
                "A possible leak",
                f"{column.name!r} alone explains {shares[column]:.0%} of the target's variation. "
                "Drop it unless it is known before the target is.",
            )


def _left_out(columns: Sequence[Column], data: Dataset) -> Iterator[Remark]:
    for column in columns:
        if column.role == "left out":
            start = f"Left out {column.name!r}: "
            for note in data.notes:
                if note.startswith(start):
                    yield Remark("Left out", f"{column.name!r}: {note.removeprefix(start)}")


def _copied_rows(data: Dataset) -> Iterator[Remark]:
    if n_copies := data.n_rows - data.distinct.n_rows:
        yield Remark(
            "Copied rows",
            f"Copies make up {n_copies:,} of the {data.n_rows:,} rows. A test score is too good "
            "if a row and its copy fall on different sides of the split.",
        )


def _copies(columns: Iterable[Column]) -> list[list[Column]]:
    """Groups of columns that are equal, or that sort the rows into the same few levels."""
    groups = defaultdict(list)
    for column in columns:
        has_levels = column.n_distinct * ROWS_PER_LEVEL <= len(column.cells)
        cells = pd.factorize(column.cells)[0] if has_levels else column.cells
        key = hashlib.sha256(np.nan_to_num(cells, nan=np.inf).tobytes()).digest()
        groups[key].append(column)
    return list(groups.values())


def _correlated(numeric: Sequence[Column], rows: Integers) -> Iterator[Remark]:
    if len(numeric) > MOST_CORRELATED_COLUMNS:
        numeric = numeric[:MOST_CORRELATED_COLUMNS]
        yield Remark("A wide table", f"Only {len(numeric):,} columns were tested for correlation.")
    if len(numeric) < 2:
        return
    correlations = rank_correlations(np.column_stack([column.cells[rows] for column in numeric]))
    first, second = np.nonzero(np.triu(np.abs(correlations) >= CORRELATED, 1))
    for at in np.argsort(-np.abs(correlations[first, second]), kind="stable")[:MOST_PAIRS]:
        pair, value = (numeric[first[at]], numeric[second[at]]), correlations[first[at], second[at]]
        title = "Nearly copies" if abs(value) >= NEAR_COPY else "Strongly correlated"
        yield Remark(title, f"{_named(pair)} have a rank correlation of {value:.3f}.")
    if len(first) > MOST_PAIRS:
        yield Remark("More correlation", f"In all, {len(first):,} pairs reach {CORRELATED}.")


def _uninformative(predictors: Sequence[Column]) -> Iterator[Remark]:
    if empty := [c for c in predictors if c.n_distinct == 0]:
        yield Remark("Empty", f"Every cell is missing in {_named(empty)}.")
    if constant := [c for c in predictors if c.n_distinct == 1]:
        yield Remark("Constant", f"There is only one value in {_named(constant)}.")
    if nearly := [c for c in predictors if c.n_distinct > 1 and c.top_share >= NEARLY_CONSTANT]:
        shares = [percent(column.top_share) for column in nearly]
        yield Remark("Nearly constant", f"One value nearly fills {_named(nearly, shares)}.")
    if sparse := [c for c in predictors if OFTEN_MISSING <= c.missing_share < 1]:
        shares = [percent(column.missing_share) for column in sparse]
        yield Remark("Often missing", f"Many cells are missing in {_named(sparse, shares)}.")


def _skewed(columns: Iterable[Column]) -> Iterator[Remark]:
    skews = {
        column: sample_skewness(column.cells[~np.isnan(column.cells)])
        for column in columns
        if column.kind == "number" and column.n_distinct >= FEWEST_ROWS
    }
    if skewed := [column for column, skew in skews.items() if abs(skew) >= SKEWED]:
        named = _named(skewed, [f"skewness {skews[column]:.1f}" for column in skewed])
        yield Remark("Long tails", f"A few values lie far out in {named}.")


def _named(columns: Sequence[Column], figures: Sequence[str] = ()) -> str:
    names = [repr(column.name) for column in columns]
    if figures:
        names = [f"{name} ({figure})" for name, figure in zip(names, figures, strict=True)]
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1:,} other columns"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
