"""Run the checks on the module that a branch adds or fixes.

It compares HEAD with the base, runs the one module that differs, and writes its checks and values
for the judge. It gives no verdict. The exit status is 1 if a check fails, or if the branch adds a
module together with other changes.
"""

import argparse
from pathlib import Path

from metafeatures.errors import InputError

from ..finding import find_project
from ..github.branch import newest_ledger
from ..github.change import Unjudged, classify
from ..github.clone import Clone
from ..github.examining import examine_module
from ..github.notices import annotate, summarise, unjudged_notice
from ..project import modules
from ..trials.feedback import check_lines, code


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--base", default="main", metavar="REVISION", help="what it merges into (default: main)"
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=Path("build/examination"),
        metavar="FOLDER",
        help="for the judge's files (default: %(default)s)",
    )


def run(args: argparse.Namespace) -> int:
    project = find_project()
    clone = Clone(project.root)
    if not (base := clone.find(f"{args.base}^{{commit}}")):
        raise InputError(f"There is no commit {args.base}.")
    change = classify(clone, project, base, "HEAD")
    if isinstance(change, Unjudged):
        body = unjudged_notice(change).body
        print(body)
        summarise(body)
        return int(change.kind == "refused")
    with newest_ledger(project) as ledger:
        # Other open pull requests, and this one's earlier texts, are for the judge to weigh.
        merged = modules(project).keys() - ({change.key} if change.old_text is None else set())
        examination = examine_module(project, change, ledger.merged_only(merged), args.output)
    annotate(change.path, examination.checks)
    summarise("\n".join([f"### Checks of {code(change.path)}", *check_lines(examination.checks)]))
    n_passed = sum(check.passed for check in examination.checks)
    print(f"The {change.key} passed {n_passed} of {len(examination.checks)} checks.")
    return int(not examination.conforms)
