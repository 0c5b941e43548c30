"""List the accepted modules that later ones have made redundant.

Pruning takes a module out of the curated set. It stays in the catalogue, and nothing is refunded.
A prune is written to the committed ledger, for review; the ledger branch follows once it is merged.
"""

import argparse
import sys

from metafeatures.errors import InputError

from ..github.api import connect
from ..github.branch import export_ledger
from ..github.clone import Clone
from ..github.proposals import propose_pruning
from ..project import find_checkout, find_project, modules
from ._options import NEWEST, add_ledger, chosen_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--apply", action="store_true", help="record the pruning on the ledger")
    action.add_argument(
        "--propose", action="store_true", help="open a pull request with it, and its evidence"
    )
    add_ledger(parser, NEWEST)


def run(args: argparse.Namespace) -> int:
    project = find_project() if args.ledger else find_checkout()
    if args.propose:
        if args.ledger:
            raise InputError("Give --propose or --ledger, not both.")
        clone = Clone(project.root)
        with connect(clone) as github:
            print(propose_pruning(project, clone, github))
        return 0
    with chosen_ledger(args, project) as ledger:
        redundant = project.open_judge(ledger.merged_only(modules(project))).redundant()
        threshold = ledger.opening.prune_above
        for key, p_value in redundant.items():
            print(f"{key}: p = {p_value:.2g} against the rest, above {threshold:g}")
            if args.apply:
                ledger.remove("prune", key, p_value=p_value)
        if args.apply and redundant and ledger.path not in (args.ledger, project.ledger_path):
            export_ledger(ledger, project.ledger_path)
    if not redundant:
        print("Nothing is redundant.", file=sys.stderr)
    elif not args.apply:
        print("Nothing was recorded. Add --apply to prune these.", file=sys.stderr)
    return 0
