"""Check a file, and record its trial on the ledger.

A measure or a summary must also hold on the sealed families, in fresh views whose seed is drawn now
and kept on the ledger. A rejection is charged, and an acceptance joins the baseline of later
trials. A file that fails a check, or that the ledger has judged before, costs nothing. The exit
status is that of `check`.
"""

import argparse
import sys

from metafeatures.errors import InputError

from ..finding import find_checkout, find_project
from ..github.branch import BRANCH, fetched_tip, newest_ledger, update_ledger
from ..github.clone import Clone
from ..trials.examination import draw_seed
from ..trials.judge import Judge
from ..trials.ledger import Ledger
from ..trials.report import Report
from ..trials.standing import publish
from . import check
from ._options import add_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    check.add_examination_arguments(parser)
    add_ledger(parser, "the committed ledger")
    parser.add_argument("--push", action="store_true", help="record it on the ledger branch")
    parser.add_argument("--author", help="who wrote it")
    parser.add_argument("--commit", help="the commit that holds it")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument(
        "--revision", action="store_true", help="replace an accepted module, keeping its evidence"
    )
    kind.add_argument(
        "--retrial", action="store_true", help="try a rejected or pruned text again, and charge it"
    )


def run(args: argparse.Namespace) -> int:
    def record(judge: Judge) -> Report:
        origin = {"author": args.author, "commit": args.commit}
        return judge.record(examination, revision=args.revision, retrial=args.retrial, **origin)

    seed = draw_seed()
    project = find_project() if args.ledger else find_checkout()
    if args.push and args.ledger:
        raise InputError("Give --push or --ledger, not both.")
    if args.push:
        clone = Clone(project.root)
        with newest_ledger(project) as ledger:
            _, examination = check.prepare(args, project, ledger, seed=seed)
        report = update_ledger(
            clone, project, lambda shared, _: record(project.open_judge(shared.ledger))
        )
    elif not args.ledger and fetched_tip(project):
        raise InputError(f"Trials are kept on the {BRANCH} branch. Add --push to record it there.")
    else:
        ledger = Ledger(args.ledger or project.ledger_path)
        judge, examination = check.prepare(args, project, ledger, seed=seed)
        report = record(judge)
        publish(ledger.path)
    if entry := report.entry:
        print(f"Recorded the {entry.kind}. The wealth is {entry.wealth:.4f}.", file=sys.stderr)
    else:
        print("Nothing was recorded.", file=sys.stderr)
    return check.show(report, args)
