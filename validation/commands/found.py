"""Start a ledger by streaming the catalogue through the gate (for maintainers).

Measures arrive cheapest first, with the values that the reference stores. Run it whenever the
reference gets a new version.
"""

import argparse

from metafeatures.errors import InputError

from ..reference import load_reference
from ..trials.founding import found_ledger
from ._options import add_ledger
from .ledger import describe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the ledger, and its history")
    add_ledger(parser)


def run(args: argparse.Namespace) -> int:
    if args.ledger.exists() and not args.force:
        raise InputError(f"{args.ledger} exists. Add --force to replace it and its history.")
    if not args.ledger.parent.is_dir():
        raise InputError(f"There is no folder {args.ledger.parent}.")
    print(describe(found_ledger(args.ledger, load_reference())))
    return 0
