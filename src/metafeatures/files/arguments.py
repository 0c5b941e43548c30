"""`ReadOptions` on the command line."""

import argparse
from dataclasses import fields

from metafeatures.files.options import FORMATS, LISTS, ReadOptions

SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    """Add an option for each field of `ReadOptions`."""
    group = parser.add_argument_group("reading files", "Each option replaces a guess.")

    def add(flag: str, field: str, help: str, **settings: object) -> None:
        group.add_argument(flag, dest=f"read_{field}", help=help, **settings)  # type: ignore[arg-type]

    add("--file-format", "format", "by default, what the name or content shows", choices=FORMATS)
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
    for flag, metavar, help in (
        ("--missing", "TEXT", "a cell that is missing, besides the usual markers"),
        ("--not-missing", "TEXT", "a usual marker, such as NA, that is a label"),
        ("--text", "COLUMN", "a column to keep as text"),
        ("--drop", "COLUMN", "a column to leave out"),
    ):
        field = flag[2:].replace("-", "_")
        add(flag, field, f"{help} (repeatable)", metavar=metavar, action="append")
    add("--day-first", "day_first", "01/02/2024 is in February", action="store_const", const=True)
    add("--month-first", "day_first", "01/02/2024 is in January", action="store_const", const=False)
    add(
        "--index",
        "index",
        "whether the first column holds row names",
        action=argparse.BooleanOptionalAction,
    )


def read_options(args: argparse.Namespace) -> ReadOptions:
    """The options that `add_read_arguments` parsed."""
    given = {field.name: getattr(args, f"read_{field.name}") for field in fields(ReadOptions)}
    given |= {name: tuple(given[name]) for name in LISTS if given[name]}
    return ReadOptions(**{name: value for name, value in given.items() if value is not None})
