"""Write a working measure or summary to start from, and print its path.

At the root of a checkout the file goes into src/measures/GROUP/ or src/summaries/. Anywhere else it
goes into the current folder.
"""

import argparse
import re
import sys
from pathlib import Path

from metafeatures.catalogue import measure_entries, summary_entries
from metafeatures.errors import InputError

from ..checks.conformity import name_problem

MEASURE = '''\
from metafeatures import Dataset, measure


@measure(tasks=("classification", "regression", "unsupervised"), cost="linear", range=(0, 1))
def {name}(data: Dataset) -> float:
    """Share of the numeric cells that lie above their column's mean.

    >>> {name}(Dataset([[1], [2], [3], [10]], ["a", "a", "b", "b"]))
    0.25
    """
    # Put your own definition, example and code here. For a value per column or class, return an
    # array and annotate `-> np.ndarray`. Where there is no value, raise `Undefined("the reason")`.
    return float((data.numeric > data.numeric.mean(axis=0)).mean())
'''

SUMMARY = '''\
from metafeatures import Vector, summary


@summary
def {name}(values: Vector) -> float:
    """Share of the values that lie above their mean.

    >>> {name}([1, 2, 3, 10])
    0.25
    """
    # Put your own definition, example and code here. There is at least one value, and all are
    # finite. Where there is no result, raise `Undefined("the reason")`.
    return float((values > values.mean()).mean())
'''


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a lower-case Python name")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--group", default="general", help="a measure's group (default: general)")
    kind.add_argument("--summary", action="store_true", help="write a summary function")


def run(args: argparse.Namespace) -> int:
    name, group = args.name, args.group.replace("-", "_")
    if problem := name_problem(name):
        raise InputError(problem)
    if not re.fullmatch("[a-z][a-z0-9_]*", group):
        raise InputError(f"The group {args.group!r} is not a lower-case name.")
    if name in (summary_entries() if args.summary else measure_entries()):
        raise InputError(f"The catalogue has {name} already. Choose another name.")
    folder = Path("src/summaries") if args.summary else Path("src/measures", group)
    path = (folder if Path("src/measures").is_dir() else Path()) / f"{name}.py"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write((SUMMARY if args.summary else MEASURE).format(name=name))
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    print(path)
    print(f"Edit it, then run: metafeatures check {path}", file=sys.stderr)
    return 0
