"""Start a ledger by streaming the catalogue through the gate.

Measures arrive cheapest first, with the values that the reference stores. One that moves with the
columns' order, names, units or origins is excluded from the curated set, and stays in the
catalogue. Run it whenever the reference gets a new version. In a feature project, each feature is
run and tried again.
"""

import argparse
import math
from functools import partial

from metafeatures.catalogue import groups
from metafeatures.errors import InputError

from ..catalogue_project import CatalogueProject
from ..finding import find_checkout, find_project
from ..trials.founding import found_ledger
from ..trials.standing import publish
from ._options import add_ledger
from .ledger import describe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--force", action="store_true", help="replace the ledger, and its history")
    add = partial(parser.add_argument, type=_names, default=[], metavar="A,B")
    add("--without", help="measures or groups to leave to `record`, as they are not founding ones")
    add("--too-slow", help="measures or groups to exclude for their cost on large tables")
    parser.add_argument(
        "--max-cost",
        type=float,
        default=math.inf,
        metavar="MS",
        help="exclude measures that take longer on the median reference table",
    )
    add_ledger(parser, "the committed ledger")


def run(args: argparse.Namespace) -> int:
    project = find_project() if args.ledger else find_checkout()
    path = args.ledger or project.ledger_path
    if path.exists() and not args.force:
        raise InputError(f"{path} exists. Add --force to replace it and its history.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if not args.max_cost > 0:
        raise InputError("--max-cost must be a positive number of milliseconds.")
    if isinstance(project, CatalogueProject):
        ledger = found_ledger(
            path,
            project.reference,
            without=args.without,
            too_slow=args.too_slow,
            max_seconds=args.max_cost / 1000,
        )
    elif args.without or args.too_slow or args.max_cost < math.inf:
        raise InputError("--without, --too-slow and --max-cost are for measures, not features.")
    else:
        ledger = project.found(path)
    publish(path)
    print(describe(ledger))
    return 0


def _names(text: str) -> list[str]:
    items = filter(None, map(str.strip, text.split(",")))
    return [name for item in items for name in groups().get(item.replace("_", "-"), [item])]
