"""List the accepted modules that later ones have made redundant (for maintainers).

Pruning takes a module out of the curated set. It stays in the catalogue, and nothing is refunded.
"""

import argparse
import sys

from ..reference import load_reference
from ..trials.ledger import Ledger
from ..trials.tracks import open_judge
from ._options import add_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="record the pruning on the ledger")
    add_ledger(parser)


def run(args: argparse.Namespace) -> int:
    ledger = Ledger(args.ledger)
    redundant = open_judge(load_reference(), ledger).redundant()
    for key, p_value in redundant.items():
        print(f"{key}: p = {p_value:.2g} against the rest, above {ledger.opening.prune_above:g}")
        if args.apply:
            ledger.remove("prune", key, p_value=p_value)
    if not redundant:
        print("Nothing is redundant.", file=sys.stderr)
    elif not args.apply:
        print("Nothing was recorded. Add --apply to prune these.", file=sys.stderr)
    return 0
