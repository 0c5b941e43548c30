"""Check a file, push it on a branch, and open the pull request.

The branch starts from the default branch of the remote `upstream`, or else of `origin`, and is
pushed to `origin`. Your working tree and current branch stay as they are. Run it again to update
the pull request. If no token in GITHUB_TOKEN may open one, it prints the link that does. The exit
status is 1 if the check does not pass, and then nothing is pushed.
"""

import argparse
import re
import sys
from pathlib import Path

from metafeatures.errors import InputError

from ..checks.source import Source
from ..finding import find_project
from ..github.branch import BRANCH, newest_ledger
from ..github.clone import Clone
from ..github.examining import examine_text
from ..github.fixes import with_version_check
from ..github.submitting import Submission
from ..project import Project, subject_of
from ..trials.feedback import as_table
from ..trials.report import Report

BODY = "Submitted with `metafeatures submit`.\n\nVariants tried before this one: {variants}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a Python file")
    parser.add_argument("--group", help="for a measure that is not in its folder yet")
    parser.add_argument(
        "--variants",
        type=int,
        metavar="N",
        help="how many variants you tried before this one, for the reviewer",
    )


def run(args: argparse.Namespace) -> int:
    project, source = find_project(), Source.read(args.path)
    clone, path = Clone(project.root), _destination(project, source, args.group)
    clone.fetch(BRANCH)
    with newest_ledger(project) as ledger:
        examination = examine_text(project, path, source.text, ledger, forecast=True)
        if not examination.conforms:
            return _refuse(Report(examination, "invalid", ledger.label))
        submission = Submission.prepare(project, clone, path, source.text)
        report = project.open_judge(ledger).judge(
            with_version_check(examination, submission.module)
        )
    # A module that is merged but not accepted has no evidence to keep.
    is_correction = submission.module.old_text is not None and report.comparison is None
    if report.verdict == "invalid" or (report.verdict == "rejected" and not is_correction):
        return _refuse(report)
    submission.push()
    print(f"It passes. Pushed the branch {submission.branch}.", file=sys.stderr)
    variants = "not stated" if args.variants is None else args.variants
    try:
        address = submission.open(BODY.format(variants=variants))
    except InputError as error:  # As with a fine-grained token, on another's repository.
        print(f"Could not open the pull request. {error}", file=sys.stderr)
        address = None
    if address:
        print(address)
    elif link := submission.link():
        print("Open the pull request at this link, unless it is open already:", file=sys.stderr)
        print(link)
    return 0


def _refuse(report: Report) -> int:
    print(as_table(report))
    print("Nothing was pushed.", file=sys.stderr)
    return 1


def _destination(project: Project, source: Source, group: str | None) -> str:
    """The file's path from the root: where it is, or else where `new` would have put it."""
    file, is_summary = source.path, bool(re.search(rb"^@(\w+\.)?summary\b", source.text, re.M))
    inside = file.is_relative_to(project.root)
    if not (inside and subject_of(project, file.relative_to(project.root).as_posix())):
        file = project.draft(file.stem, group=group, summary=is_summary)[0].resolve()
    return file.relative_to(project.root).as_posix()
