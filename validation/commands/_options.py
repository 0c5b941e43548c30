"""The option that the gate's commands have in common."""

import argparse
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from ..github.branch import newest_ledger
from ..project import Project
from ..trials.ledger import SHIPPED_LEDGER, Ledger

NEWEST = "the ledger branch as last fetched, or else the committed ledger"


def add_ledger(parser: argparse.ArgumentParser, fallback: str | None = None) -> None:
    """The default is the package's ledger, unless the command finds a `fallback` of its own."""
    parser.add_argument(
        "--ledger",
        type=Path,
        default=None if fallback else SHIPPED_LEDGER,
        metavar="FILE",
        help=f"the ledger to use (default: {fallback or 'the installed one'})",
    )


def chosen_ledger(args: argparse.Namespace, project: Project) -> AbstractContextManager[Ledger]:
    """The ledger to read: the one named, or the newest at hand."""
    return nullcontext(Ledger(args.ledger)) if args.ledger else newest_ledger(project)
