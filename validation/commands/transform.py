"""Compute a feature project's features for a file of new rows.

The pipeline is fitted on the project's table first. The output has a row for each row of the file.
"""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from metafeatures.batch.writers import csv_cell, replacing
from metafeatures.errors import InputError, require_extra
from metafeatures.features.steps import select
from metafeatures.files.arguments import add_read_arguments, read_options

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
    output: Path | None = args.output
    if output and output.suffix not in (".csv", ".parquet"):
        raise InputError(f"The output's name must end in .csv or .parquet: {output}")
    if output and output.resolve() == Path(args.file).resolve():
        raise InputError(f"The output would replace the input, {output}.")
    package = FeaturePackage(args.package) if args.package else FeatureProject.find().package
    if not package.members():
        raise InputError("The project has no accepted feature yet.")
    rows = package.read(args.file, read_options(args))
    kept = select(rows, list(dict.fromkeys(args.keep)))
    try:
        features = package.transform(rows)
    except Exception as error:  # Whatever a feature raises, these rows cannot be transformed.
        where = " ".join(getattr(error, "__notes__", ()))
        raise InputError(f"Cannot transform {args.file}. {where} {error}") from error
    if clash := list(kept.columns.intersection(features.columns)):
        raise InputError(f"Cannot keep {clash[0]!r}: a feature has that name.")
    with replacing(output) if output else nullcontext(sys.stdout) as out:
        if output and output.suffix == ".parquet":
            require_extra("pyarrow", "parquet")
            pd.concat([kept, features], axis=1).to_parquet(str(out), index=False)
        else:
            for name in kept.columns[[dtype.kind == "O" for dtype in kept.dtypes]]:
                kept[name] = kept[name].map(csv_cell)
            table = pd.concat([kept, features], axis=1).rename(columns=csv_cell)
            table.to_csv(out, index=False, lineterminator="\n")
    return 0
