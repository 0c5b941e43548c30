"""List the accepted modules that later ones have made redundant.

With --harmful it lists instead the measures, new since the last release, that make predictions
worse on the audit split. Pruning takes a module out of the curated set. It stays in the catalogue,
and nothing is refunded. A prune is written to the committed ledger, for review; the ledger branch
follows once it is merged.
"""

import argparse
import sys

from metafeatures.errors import InputError

from ..finding import find_checkout, find_project
from ..github.api import connect
from ..github.branch import export_ledger
from ..github.clone import Clone
from ..github.proposals import HARM, propose_pruning
from ..project import Project, modules
from ..releasing import audit_newcomers
from ..trials.audit_split import audit_table
from ..trials.ledger import Ledger
from ..trials.standing import publish
from ._options import NEWEST, add_ledger, chosen_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--apply", action="store_true", help="record the pruning on the ledger")
    action.add_argument(
        "--propose", action="store_true", help="open a pull request with it, and its evidence"
    )
    parser.add_argument("--harmful", action="store_true", help="test on the audit split")
    add_ledger(parser, NEWEST)


def run(args: argparse.Namespace) -> int:
    project = find_project() if args.ledger else find_checkout()
    if args.propose:
        if args.ledger:
            raise InputError("Give --propose or --ledger, not both.")
        return _propose(args, project)
    with chosen_ledger(args, project) as ledger:
        if args.harmful:
            dropped, grounds = _harmful(project, ledger)
            print(grounds)
        else:
            dropped = project.open_judge(ledger.merged_only(modules(project))).redundant()
            threshold = ledger.opening.prune_above
            for key, p_value in dropped.items():
                print(f"{key}: p = {p_value:.2g} against the rest, above {threshold:g}")
        if args.apply and dropped:
            for key, p_value in dropped.items():
                ledger.remove("prune", key, p_value=p_value, note=HARM if args.harmful else None)
            if ledger.path not in (args.ledger, project.ledger_path):
                export_ledger(ledger, project.ledger_path)
            publish(ledger.path)
    if not dropped:
        print(f"Nothing is {'harmful' if args.harmful else 'redundant'}.", file=sys.stderr)
    elif not args.apply:
        print("Nothing was recorded. Add --apply to prune these.", file=sys.stderr)
    return 0


def _propose(args: argparse.Namespace, project: Project) -> int:
    harmful, grounds = None, ""
    if args.harmful:
        with chosen_ledger(args, project) as ledger:
            harmful, grounds = _harmful(project, ledger)
    clone = Clone(project.root)
    with connect(clone) as github:
        print(propose_pruning(project, clone, github, harmful, grounds))
    return 0


def _harmful(project: Project, ledger: Ledger) -> tuple[dict[str, float], str]:
    results = audit_newcomers(project, ledger)
    return {each.key: each.p_value for each in results if each.harmful}, audit_table(results)
