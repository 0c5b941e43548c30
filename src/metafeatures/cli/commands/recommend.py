"""Rank learners for a table, without fitting any of them.

The learners come in the order in which to try them: the first has the least expected gap to the
best, and each later one adds most to those above it.
"""

import argparse
import json
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from metafeatures.advice import Advisor
from metafeatures.advice.explanation import finite_or_none
from metafeatures.advice.model import DEFAULT_LEVEL
from metafeatures.advice.reference import reference_advisor
from metafeatures.batch.sources import Source, list_sources
from metafeatures.batch.writers import FORMULA_STARTS, account, printable
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.errors import InputError
from metafeatures.example import load_example


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE --target COLUMN [options]"
    table = parser.add_mutually_exclusive_group(required=True).add_argument
    table("file", nargs="?", metavar="FILE", help="a table, or openml:ID")
    table("--example", action="store_true", help="use the table that comes with the package")
    add = parser.add_argument
    add("--format", choices=("table", "json", "csv"), default="table", help="of the output")
    add("--level", type=float, default=DEFAULT_LEVEL, help="of the intervals (default: 0.8)")
    own = "a meta-dataset from build-advisor, in place of the reference"
    add("--advisor", type=Path, metavar="FOLDER", help=own)
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    own = Advisor.load(args.advisor) if args.advisor else None
    data, table, notes = _source(args).load()
    ranking = (own or reference_advisor(data)).rank(data, args.level)
    notes = list(dict.fromkeys(notes + ranking.attrs["notes"]))
    ranking.attrs |= {"table": table, "notes": notes}
    {"table": _print_table, "json": _print_json, "csv": _print_csv}[args.format](ranking)
    if args.format != "json":
        sys.stdout.flush()  # The notes come last, where they are seen.
        print("", *map(printable, account(dict(ranking.attrs))), sep="\n", file=sys.stderr)
    return 0


def _source(args: argparse.Namespace) -> Source:
    template = source_template(args)
    if args.example:
        X, y = load_example()
        target = y.name if args.target is None else args.target
        return replace(template, content=X.join(y), target=target)
    if Path(args.file).is_dir():
        raise InputError(f"{args.file} is a folder. Advice is for one table at a time.")
    return next(list_sources(args.file, template))


def _print_table(ranking: pd.DataFrame) -> None:
    about = ranking.attrs
    learners = [
        (name, f"{gap:.3f}", f"{low:.3f} to {high:.3f}", f"{so_far:.3f}")
        for name, gap, low, high, so_far in ranking.itertuples()
    ]
    similar = [(s["dataset"], f"{s['distance']:.2f}", s["best"]) for s in about["similar"]]
    measures = [
        (m["measure"], "undefined", "", f"{m['effect']:+.4f}")
        if m["value"] is None
        else (m["measure"], f"{m['value']:.4g}", f"{m['percentile']:.0f}", f"{m['effect']:+.4f}")
        for m in about["measures"]
    ]
    gap, interval = f"expected gap in {about['metric']}", f"{about['level']:.0%} interval"
    blocks: dict[tuple[str, ...], Sequence[Sequence[str]]] = {
        ("learner to try", gap, interval, "gap of the best so far"): learners,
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
    as_text = ranking.rename(lambda name: "'" * name.lstrip(" ").startswith(FORMULA_STARTS) + name)
    as_text.to_csv(sys.stdout, float_format="%.6g", lineterminator="\n")
