"""Judge a pull request, record its trial, and comment.

It first settles the ledger branch: it withdraws what was closed, rewritten or reverted, and records
merged fixes and prunes. It runs no contribution, and is safe to run again at any time. It needs a
token in GITHUB_TOKEN. The exit status is 0 whatever the verdict.
"""

import argparse

from ..finding import find_project
from ..github.api import connect
from ..github.clone import Clone
from ..github.draws import Draw
from ..github.judging import judge_run
from ..github.notices import summarise


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run_id",
        nargs="?",
        type=int,
        metavar="RUN",
        help="the id of a run of the check workflow (default: only settle the ledger)",
    )
    parser.add_argument("--trial", metavar="DRAW", help="what `draw` printed for that run")


def run(args: argparse.Namespace) -> int:
    project, draw = find_project(), Draw.parse(args.trial) if args.trial else None
    clone = Clone(project.root)
    with connect(clone) as github:
        ruling = judge_run(project, clone, github, args.run_id, draw)
    if ruling is None:
        print("The ledger is settled. No open pull request awaits this run.")
    else:
        print(f"#{ruling.pull.number}: {ruling.notice.description}")
        summarise(f"Pull request #{ruling.pull.number}\n\n{ruling.notice.body}")
    return 0
