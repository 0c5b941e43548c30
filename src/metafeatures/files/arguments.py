"""`ReadOptions` on the command line."""

import argparse
from dataclasses import fields

from metafeatures.files.options import FORMATS, ReadOptions

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Add an option for each field of `ReadOptions`."""
    group = parser.add_argument_group("reading files", "Each option replaces a guess.")

    def add(flag: str, field: str, help: str, **settings: object) -> None:
        group.add_argument(flag, dest=f"read_{field}", help=help, **settings)  # type: ignore[arg-type]

    add("--file-format", "format", "by default, what the name ends in", choices=FORMATS)
    add("--encoding", "encoding", "such as utf-8, cp1252 or gbk", metavar="NAME")
    add(
        "--separator",
        "separator",
        "one character, 'tab' or 'space'",
        metavar="CHAR",
        type=lambda given: SEPARATOR_NAMES.get(given, given),
    )
    add("--decimal", "decimal", "the decimal mark: . or ,", metavar="CHAR")
    add("--thousands", "thousands", "the character that groups digits", metavar="CHAR")
    add("--header", "header", "the line of column names; 0 for none", metavar="LINE", type=int)
    add(
        "--skip-line",
        "skip_lines",
        "a line to pass over (repeatable)",
        metavar="LINE",
        type=int,
        action="append",
    )
    add("--sheet", "sheet", "the worksheet to read", metavar="NAME")
    add(
        "--missing",
        "missing",
        "a cell that means a gap, in place of the usual ones (repeatable)",
        metavar="TEXT",
        action="append",
    )
    add("--day-first", "day_first", "01/02/2024 is in February", action="store_const", const=True)
    add("--month-first", "day_first", "01/02/2024 is in January", action="store_const", const=False)
    add(
        "--text", "text", "a column to keep as text (repeatable)", metavar="COLUMN", action="append"
    )
    add(
        "--index",
        "index",
        "whether the first column holds row names",
        action=argparse.BooleanOptionalAction,
    )


def read_options(args: argparse.Namespace) -> ReadOptions:
    """The options that `add_read_arguments` parsed."""
    given = {field.name: getattr(args, f"read_{field.name}") for field in fields(ReadOptions)}
    for name in ("skip_lines", "text"):
        given[name] = tuple(given[name] or ())
    if given["missing"] is not None:
        given["missing"] = tuple(given["missing"])
    return ReadOptions(**given)
