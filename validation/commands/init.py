"""Start a feature project from a table and its target.

It writes a git repository that holds an installable package with an empty pipeline, a ledger and
the workflows. It commits a copy of the table, unless that is at a URL, over 100 MB or --external.
"""

import argparse
import sys
from pathlib import Path

from metafeatures.errors import InputError
from metafeatures.files.arguments import add_read_arguments, read_options

from ..features.project import MAX_ROWS
from ..features.table import LOCATION_VARIABLE
from ..features.template import create_project, installed_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE", help="a file of training rows, or its URL")
    parser.add_argument(
        "folder",
        type=Path,
        nargs="?",
        metavar="FOLDER",
        help="a new or empty folder (default: the table's name, then -features)",
    )
    parser.add_argument("--target", required=True, metavar="COLUMN", help="the column to predict")
    parser.add_argument(
        "--task", choices=("classification", "regression"), help="default: as the target suggests"
    )
    parser.add_argument(
        "--group", metavar="COLUMN", help="the column that tells which rows are of one subject"
    )
    parser.add_argument(
        "--external",
        action="store_true",
        help="keep the table out of the project, which then holds its path and its digest",
    )
    parser.add_argument(
        "--ballet",
        action=argparse.BooleanOptionalAction,
        help="whether features may be written for Ballet (default: if it is installed)",
    )
    parser.add_argument("--package", metavar="NAME", help="the import name (default: the folder's)")
    parser.add_argument(
        "--max-rows",
        type=int,
        default=MAX_ROWS,
        metavar="N",
        help="the most rows to test features on, or 0 for all (default: %(default)s)",
    )
    parser.add_argument(
        "--install-from",
        metavar="URL",
        help="where the project gets metafeatures (default: where this copy came from)",
    )
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if args.max_rows < 0:
        raise InputError("--max-rows must be a number of rows, or 0 for all.")
    folder = args.folder or Path(f"{Path(args.table).name.partition('.')[0]}-features")
    url = args.install_from or installed_from()
    project = create_project(
        folder,
        args.table,
        args.target,
        package=args.package,
        task=args.task,
        options=read_options(args),
        max_rows=args.max_rows,
        install_from=url,
        group=args.group,
        external=args.external,
        ballet=args.ballet,
    )
    problem, table = project.problem, project.package.table
    n_rows, n_columns = problem.X.shape
    notes = [
        *table.notes,
        f"{n_rows:,} of {len(table.frame):,} rows have a target; {n_columns:,} other columns; "
        f"task: {problem.task}. Features are tested on {len(problem.tested):,} rows.",
    ]
    if location := project.package.description.location:
        notes.append(
            f"The table is not committed. The project holds its digest and its location, "
            f"{location}. Wherever that is out of reach, set {LOCATION_VARIABLE} to a copy's path "
            "or URL; for the workflows, in a secret of that name."
        )
    else:
        notes.append(
            "The whole table is committed to git, and ships in the package: anyone who gets either "
            "can read it. To keep it out, delete the project and start again with --external."
        )
    if url.startswith("file:"):
        notes.append(
            f"The project installs metafeatures from {url}, which other machines cannot reach. "
            "Before you share it, put a git URL in its pyproject.toml."
        )
    print(*notes, f"Next, in {folder}: metafeatures new NAME", sep="\n", file=sys.stderr)
    print(folder)
    return 0
