"""Options that several commands share."""

import argparse
import json
from dataclasses import replace
from typing import Any

from metafeatures.batch.sources import Source
from metafeatures.dataset import DEFAULT_MAX_ROWS, TASKS
from metafeatures.errors import InputError
from metafeatures.example import load_example
from metafeatures.files.arguments import add_read_arguments, read_options


def add_table_arguments(parser: argparse.ArgumentParser, *, samples: bool = True) -> None:
    """Add the options that say how to read and understand a table."""
    group = parser.add_argument_group("the table")
    target = group.add_mutually_exclusive_group()
    target.add_argument("--target", metavar="COLUMN", help="the column to predict")
    target.add_argument(
        "--target-last",
        dest="target",
        action="store_const",
        const=-1,
        help="predict the last column, whatever its name",
    )
    group.add_argument("--task", choices=TASKS, help="by default, what the target suggests")
    for kind in ("numeric", "categorical"):
        group.add_argument(
            f"--{kind}",
            action="append",
            default=[],
            metavar="COLUMN",
            help=f"a column to treat as {kind} (repeatable)",
        )
    group.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    sample = "the sample for measures that cost rows squared, or 'all' (default: %(default)s)"
    group.add_argument(
        "--max-rows",
        type=_row_count,
        default=DEFAULT_MAX_ROWS,
        metavar="N",
        help=sample if samples else argparse.SUPPRESS,
    )
    add_read_arguments(parser)


def source_template(args: argparse.Namespace) -> Source:
    """A source with no content yet, from the options that `add_table_arguments` parsed."""
    types = dict.fromkeys(args.numeric, "numeric") | dict.fromkeys(args.categorical, "categorical")
    settings = {"task": args.task, "types": types, "seed": args.seed, "max_rows": args.max_rows}
    return Source(None, None, args.target, settings, read_options(args))


def example_source(template: Source) -> Source:
    """The table that `--example` stands for, with its own target unless another is named."""
    X, y = load_example()
    target = y.name if template.target is None else template.target
    return replace(template, name="example", content=X.join(y), target=target)


def parse_assignments(assignments: list[str]) -> dict[str, dict[str, Any]]:
    """Read `NAME.KEY=VALUE` settings. A value is JSON, or else text.

    >>> parse_assignments(["t_mean.pcut=0.1", "landmarking.score=f1"])
    {'t_mean': {'pcut': 0.1}, 'landmarking': {'score': 'f1'}}
    """
    settings: dict[str, dict[str, Any]] = {}
    for assignment in assignments:
        setting, _, text = assignment.partition("=")
        name, _, key = setting.partition(".")
        if not (name and key and text):
            raise InputError(f"Write a setting as NAME.KEY=VALUE, not as {assignment!r}.")
        try:
            value = json.loads({"True": "true", "False": "false", "None": "null"}.get(text, text))
        except json.JSONDecodeError:
            value = text
        settings.setdefault(name, {})[key] = value
    return settings


def _row_count(text: str) -> int | None:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number or 'all', not {text!r}")
    return None if text == "all" else int(text)
