"""Write a working measure, summary or feature to start from.

In a checkout the file goes into src/measures/GROUP/ or src/summaries/, and in a feature project
among its features. Anywhere else it goes into the current folder.
"""

import argparse
import sys

from metafeatures.errors import InputError

from ..checks.conformity import name_problem
from ..finding import find_project


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a lower-case Python name")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--group", help="a measure's group (default: general)")
    kind.add_argument("--summary", action="store_true", help="write a summary function")


def run(args: argparse.Namespace) -> int:
    if problem := name_problem(args.name):
        raise InputError(problem)
    path, text = find_project().draft(args.name, group=args.group, summary=args.summary)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    print(path)
    print(f"Edit it, then run: metafeatures check {path}", file=sys.stderr)
    return 0
