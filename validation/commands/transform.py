"""Compute a feature project's features for a file of new rows.

The pipeline is fitted on the project's table first. The output has a row for each row of the file.
"""

import argparse
from pathlib import Path

from metafeatures.errors import InputError
from metafeatures.files.arguments import add_read_arguments, read_options
from metafeatures.outputs.tables import check_table_output, read_kept, write_table

from ..features.package import FeaturePackage
from ..features.project import FeatureProject


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a table with the columns that features read")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="a .csv or .parquet file to write"
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column to copy to the output, such as an identifier (repeatable)",
    )
    parser.add_argument(
        "--package",
        type=Path,
        metavar="FOLDER",
        help="the project's package (default: that of the project around this folder)",
    )
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> int:
    package = FeaturePackage(args.package) if args.package else FeatureProject.find().package
    check_table_output(args.output, [args.file, package.table_path])
    if not package.members():
        raise InputError("The project has no accepted feature yet.")
    options = read_options(args)
    rows, kept = package.read(args.file, options), read_kept(args.file, args.keep, options)
    try:
        features = package.transform(rows)
    except Exception as error:  # Whatever a feature raises, these rows cannot be transformed.
        where = " ".join(getattr(error, "__notes__", ()))
        raise InputError(f"Cannot transform {args.file}. {where} {error}") from error
    write_table(features, args.output, kept)
    return 0
