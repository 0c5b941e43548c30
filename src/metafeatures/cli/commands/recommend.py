"""Rank learners for a table, by its measures and, if they leave doubt, a short race.

The learners come in the order in which to try them: the first has the least expected gap to the
best, and each later one adds most to those above it.
"""

import argparse
import json
import math
import sys
from collections.abc import Sequence

import pandas as pd
from tabulate import tabulate

from metafeatures.advice import Advisor
from metafeatures.advice.explanation import finite_or_none
from metafeatures.advice.forecast import DEFAULT_LEVEL
from metafeatures.advice.race import DEFAULT_BUDGET
from metafeatures.advice.reference import reference_advisor
from metafeatures.batch.writers import account
from metafeatures.cli.new_dataset import add_dataset_arguments, named_source
from metafeatures.cli.options import add_table_arguments
from metafeatures.errors import InputError
from metafeatures.outputs import printable
from metafeatures.outputs.tables import write_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE --target COLUMN [options]"
    add_dataset_arguments(parser, "a folder from build-advisor, in place of the reference")
    add = parser.add_argument
    add("--format", choices=("table", "json", "csv"), default="table", help="of the output")
    add("--level", type=float, default=DEFAULT_LEVEL, help="of the intervals (default: 0.8)")
    budget = "work for the race: 1 is about a CPU second, and 0 fits nothing (default: 1)"
    add("--budget", type=float, default=DEFAULT_BUDGET, help=budget)
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    advisor = Advisor.load(args.advisor) if args.advisor else None
    source = named_source(args)
    data, table, notes = source.load() if source else (None, None, [])
    if advisor is None:
        if data is None:
            raise InputError("Name a table, or pass --example.")
        advisor = reference_advisor(data)
    new = advisor.describe(data, features=args.features)
    ranking = advisor.rank(new, args.level, args.budget)
    notes = list(dict.fromkeys(notes + ranking.attrs["notes"]))
    ranking.attrs |= {"table": table, "notes": notes}
    {"table": _print_table, "json": _print_json, "csv": _print_csv}[args.format](ranking)
    if args.format != "json" and (lines := account(dict(ranking.attrs)) if table else notes):
        sys.stdout.flush()  # The notes come last, where they are seen.
        print("", *map(printable, lines), sep="\n", file=sys.stderr)
    return 0


def _print_table(ranking: pd.DataFrame) -> None:
    about = ranking.attrs
    # Three digits of the largest gap, whether the scores are shares or seconds.
    digits = max(0, 2 - math.floor(math.log10(ranking["expected_gap"].max() or 1)))
    form = f",.{digits}f"
    learners = [
        (name, f"{gap:{form}}", f"{low:{form}} to {high:{form}}", f"{so_far:{form}}")
        for name, gap, low, high, so_far in ranking.itertuples()
    ]
    similar = [(s["dataset"], f"{s['distance']:.2f}", s["best"]) for s in about["similar"]]
    measures = [
        (m["measure"], "undefined", "", f"{m['effect']:+{form}}")
        if m["value"] is None
        else (m["measure"], f"{m['value']:.4g}", f"{m['percentile']:.0f}", f"{m['effect']:+{form}}")
        for m in about["measures"]
    ]
    race = about["race"] or {}
    raced = [(name, f"{score:.3f}") for name, score in race.get("scores", {}).items()]
    gap, interval = f"expected gap in {about['metric']}", f"{about['level']:.0%} interval"
    blocks: dict[tuple[str, ...], Sequence[Sequence[str]]] = {
        ("learner to try", gap, interval, "gap of the best so far"): learners,
        ("in the race", f"{about['metric']} from {race.get('training_rows', 0):,} rows"): raced,
        ("similar dataset", "distance", "best there"): similar,
        ("measure", "value", "percentile", f"effect on the lead of {ranking.index[0]}"): measures,
    }
    tables = (
        tabulate(
            [list(map(printable, row)) for row in rows],
            list(map(printable, headers)),
            disable_numparse=True,
            colalign=["left", *["right"] * (len(headers) - 1)],
        )
        for headers, rows in blocks.items()
        if rows
    )
    print(*tables, sep="\n\n")


def _print_json(ranking: pd.DataFrame) -> None:
    learners = [
        {"learner": name} | {column: finite_or_none(cell) for column, cell in row.items()}
        for name, row in ranking.iterrows()
    ]
    print(json.dumps({"learners": learners, **ranking.attrs}, allow_nan=False))


def _print_csv(ranking: pd.DataFrame) -> None:
    write_table(ranking.reset_index(), None)
