"""Run the gate on a measure, summary or feature, free of charge.

The file is checked for conformity and determinism, then tested for added predictive value at the
level that the ledger sets. For a measure or a summary the verdict is a forecast, from the open
families of the reference. The exit status is 0 if it is accepted, and 1 if it is not.
"""

import argparse
import math
from pathlib import Path

from metafeatures.errors import InputError

from ..checks.runner import MEMORY_LIMIT, TIME_LIMIT
from ..finding import find_project
from ..project import Project
from ..trials.examination import Examination
from ..trials.feedback import FORMATS
from ..trials.judge import Judge
from ..trials.ledger import Ledger
from ..trials.report import Report
from ._options import NEWEST, add_ledger, chosen_ledger


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_examination_arguments(parser)
    add_ledger(parser, NEWEST)


def add_examination_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a Python file")
    parser.add_argument("--format", choices=FORMATS, default="table", help="of the output")
    parser.add_argument(
        "--time-limit",
        type=float,
        default=TIME_LIMIT,
        metavar="SECONDS",
        help="for one call (default: %(default)g)",
    )
    parser.add_argument(
        "--memory-limit",
        type=float,
        default=MEMORY_LIMIT / 1e6,
        metavar="MB",
        help="for the process that runs the file (default: %(default)g)",
    )


def run(args: argparse.Namespace) -> int:
    project = find_project()
    with chosen_ledger(args, project) as ledger:
        judge, examination = prepare(args, project, ledger, forecast=True)
        return show(judge.judge(examination), args)


def prepare(
    args: argparse.Namespace,
    project: Project,
    ledger: Ledger,
    *,
    seed: int | None = None,
    forecast: bool = False,
) -> tuple[Judge, Examination]:
    """Examine the file, once it is sure that it can be judged."""
    if not (0 < args.time_limit < math.inf and 0 < args.memory_limit < math.inf):
        raise InputError("The time and memory limits must be positive numbers.")
    judge, memory_limit = project.open_judge(ledger), int(args.memory_limit * 1e6)
    return judge, project.examine(
        args.path,
        ledger,
        time_limit=args.time_limit,
        memory_limit=memory_limit,
        seed=seed,
        forecast=forecast,
    )


def show(report: Report, args: argparse.Namespace) -> int:
    """Print the report, and return the exit status."""
    print(FORMATS[args.format](report))
    return int(report.verdict != "accepted")
