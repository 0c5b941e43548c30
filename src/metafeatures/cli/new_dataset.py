"""The one dataset that `recommend` and `report` are asked about."""

import argparse
from dataclasses import replace
from pathlib import Path

from metafeatures.batch.sources import Source, list_sources
from metafeatures.cli.options import example_source, source_template
from metafeatures.errors import InputError


def add_dataset_arguments(parser: argparse.ArgumentParser, advisor_help: str) -> None:
    table = parser.add_mutually_exclusive_group().add_argument
    table("file", nargs="?", metavar="FILE", help="a table, or openml:ID")
    table("--example", action="store_true", help="use the table that comes with the package")
    parser.add_argument("--advisor", type=Path, metavar="FOLDER", help=advisor_help)
    features = "one row of your own features, for an advisor that was made from such"
    parser.add_argument("--features", type=Path, metavar="FILE", help=features)


def named_source(args: argparse.Namespace) -> Source | None:
    """The table, if one was named. It goes by its file's name, which does not say where it is."""
    if args.features and not args.advisor:
        raise InputError("--features is for an advisor of your own: add --advisor FOLDER.")
    template = source_template(args)
    if args.example:
        return example_source(template)
    if args.file is None:
        return None
    first, *others = list_sources(args.file, template)
    if others or (Path(args.file).expanduser().is_dir() and not Path(first.content).is_dir()):
        raise InputError(f"{args.file} is a folder. Name one table.")
    return replace(first, name=Path(args.file).name)
