"""Draw the seed of a pull request's trial.

If the run checked a new measure or summary, and that passed, it prints what `examine --trial` and
`judge --trial` take. Otherwise it prints nothing. It runs no contribution and writes nothing.
"""

import argparse
import os

from metafeatures.errors import InputError

from ..finding import find_checkout
from ..github.api import connect
from ..github.clone import Clone
from ..github.judging import draw_trial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "run_id", type=int, metavar="RUN", help="the id of a run of the check workflow"
    )


def run(args: argparse.Namespace) -> int:
    if not (own_run := os.environ.get("GITHUB_RUN_ID", "")).isdecimal():
        raise InputError("This is a step of the judge workflow. In a clone, use `record --push`.")
    project = find_checkout()
    clone = Clone(project.root)
    with connect(clone) as github:
        if draw := draw_trial(project, clone, github, args.run_id, int(own_run)):
            print(draw)
    return 0
