"""Start a ledger by streaming the catalogue through the gate.

Measures arrive cheapest first, with the values that the reference stores. Run it whenever the
reference gets a new version. In a feature project, each feature is run and tried again.
"""

import argparse

from metafeatures.errors import InputError

from ..project import find_checkout, find_project
from ._options import add_ledger
from .ledger import describe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the ledger, and its history")
    add_ledger(parser, "the committed ledger")


def run(args: argparse.Namespace) -> int:
    project = find_project() if args.ledger else find_checkout()
    path = args.ledger or project.ledger_path
    if path.exists() and not args.force:
        raise InputError(f"{path} exists. Add --force to replace it and its history.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    print(describe(project.found(path)))
    return 0
