"""Advise an encoder for each categorical column of a table.

It prints what EncoderSelector would choose, the rules that fired and the scores of the trial.
Without a file, it prints all the rules for a kind of learner.
"""

import argparse
import json
import sys
from dataclasses import replace
from typing import Any

import pandas as pd
from tabulate import tabulate

from metafeatures.batch.sources import list_sources
from metafeatures.batch.writers import account
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.encoders.names import ANY_LEARNER, LEARNERS, LEVELS, METRICS, REASONS
from metafeatures.encoders.rules import encoder_rules
from metafeatures.errors import InputError
from metafeatures.outputs import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE --target COLUMN] [--learner KIND] [options]"
    add, default = parser.add_argument, " (default: %(default)s)"
    add("file", nargs="?", metavar="FILE", help="a table, or openml:ID")
    add("--learner", choices=LEARNERS, default=ANY_LEARNER, help="what the table is for" + default)
    add("--level", choices=LEVELS, default="dataset", help="what gets one encoder" + default)
    add("--metric", choices=METRICS, default="auc", help="closeness is for regression" + default)
    add("--override", action="append", default=[], metavar="COLUMN=ENCODER", help="(repeatable)")
    add(
        "--try-top",
        action=argparse.BooleanOptionalAction,
        default="quick",
        help="try the rules' shortlist thoroughly, or not at all (default: a quick trial)",
    )
    add("--format", choices=("table", "json"), default="table", help="of the output")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.file:
        tables = _advice(args)
    else:
        tables = {"rules": encoder_rules(args.learner, args.level, args.metric).to_frame()}
    if args.format == "json":
        print(json.dumps({name: _records(table) for name, table in tables.items()}))
        return 0
    rules = tables["rules"]
    blocks = [
        _text(table) for table in (tables | {"rules": _in_points(rules)}).values() if len(table)
    ]
    chosen = tables.get("columns", rules)["encoder"].unique()
    reasons = "\n".join(f"{name}: {REASONS[name]}" for name in chosen if name in REASONS)
    print("\n\n".join(filter(None, [*blocks, reasons])) or "The table has no categorical column.")
    return 0


def _advice(args: argparse.Namespace) -> dict[str, pd.DataFrame]:
    from metafeatures.encoders.advice import advise

    overrides = dict(map(_override, args.override))
    template = source_template(args)
    types = dict.fromkeys(overrides, "categorical") | template.settings["types"]
    template = replace(template, settings={**template.settings, "types": types})
    source, *others = list_sources(args.file, template)
    if others:
        raise InputError(f"{args.file} holds {len(others) + 1} tables. Name one of them.")
    data, table, notes = source.load()
    if data.task == "unsupervised":
        raise InputError("Name the column to predict with --target.")
    settings = {"level": args.level, "metric": args.metric, "try_top": args.try_top}
    advice = advise(data, args.learner, overrides=overrides, **settings)
    for sentence in account({"table": table, "notes": notes + advice.notes}):
        print(printable(sentence), file=sys.stderr)
    fired = [rule in advice.fired for rule in advice.rules.rules]
    tables = {"columns": advice.columns, "rules": advice.rules.to_frame()[fired]}
    if advice.trials is not None:
        tables["trials"] = advice.trials.rename_axis("candidate").to_frame()
    return tables


def _override(assignment: str) -> tuple[str, str]:
    column, _, encoder = assignment.rpartition("=")
    if not column:
        raise InputError(f"Write an override as COLUMN=ENCODER, not as {assignment!r}.")
    return column, encoder


def _in_points(rules: pd.DataFrame) -> pd.DataFrame:
    gains = [
        f"{100 * gain:+.2f} ({100 * low:+.2f} to {100 * high:+.2f}) over {rival}"
        for gain, low, high, rival in rules[["gain", "low", "high", "rival"]].to_numpy()
    ]
    shown = rules[["condition", "encoder"]].copy()
    shown["also tried"], shown["tables"] = rules["also_tried"].map(", ".join), rules["support"]
    shown["gain in points"] = gains
    return shown.assign(stability=rules["stability"].map("{:.0%}".format))


def _records(table: pd.DataFrame) -> Any:
    return table.reset_index().to_dict("records")


def _text(table: pd.DataFrame) -> str:
    rows = [
        {key: f"{v:.4f}" if isinstance(v, float) else printable(str(v)) for key, v in row.items()}
        for row in _records(table)
    ]
    return tabulate(rows, "keys", disable_numparse=True)
