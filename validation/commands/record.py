"""Check a file and record its trial on the ledger (for maintainers).

A rejection is charged, and an acceptance joins the baseline of later trials. A file that fails
conformity, or that the ledger has judged before, costs nothing. The exit status is that of `check`.
"""

import argparse
import sys

from . import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    check.add_arguments(parser)
    parser.add_argument("--author", help="who wrote it")
    parser.add_argument("--commit", help="the commit that holds it")
    parser.add_argument(
        "--revision", action="store_true", help="replace an accepted module, without a trial"
    )


def run(args: argparse.Namespace) -> int:
    judge, examination = check.prepare(args)
    report = judge.record(
        examination, revision=args.revision, author=args.author, commit=args.commit
    )
    if entry := report.entry:
        print(f"Recorded the {entry.kind}. The wealth is {entry.wealth:.4f}.", file=sys.stderr)
    else:
        print("Nothing was recorded.", file=sys.stderr)
    return check.show(report, args)
