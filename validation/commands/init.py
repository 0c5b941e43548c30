"""Start a feature project from a table and its target.

It writes a git repository that holds an installable package with an empty pipeline, a copy of the
table, a ledger and the workflows.
"""

import argparse
import sys
from pathlib import Path

from metafeatures.errors import InputError
from metafeatures.files.arguments import add_read_arguments, read_options

from ..features.project import MAX_ROWS
from ..features.template import create_project, installed_from

AUDIENCE = "contributors"
GITHUB_FILE_LIMIT = 100 * 2**20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a file of training rows")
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
    folder = args.folder or Path(f"{args.table.name.partition('.')[0]}-features")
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
    )
    problem, table = project.problem, project.package.table
    n_rows, n_columns = problem.X.shape
    notes = [
        *table.notes,
        f"{n_rows:,} of {len(table.frame):,} rows have a target; {n_columns:,} other columns; "
        f"task: {problem.task}. Features are tested on {len(problem.tested):,} rows.",
        "The table is committed, and is part of the package: share both only with those who may "
        "see it.",
    ]
    if args.table.stat().st_size > GITHUB_FILE_LIMIT:
        notes.append("GitHub refuses a file this large. Start from a compressed or smaller one.")
    if url.startswith("file:"):
        notes.append(
            f"The project installs metafeatures from {url}, which other machines cannot reach. "
            "Before you share it, put a git URL in its pyproject.toml."
        )
    print(*notes, f"Next, in {folder}: metafeatures new NAME", sep="\n", file=sys.stderr)
    print(folder)
    return 0
