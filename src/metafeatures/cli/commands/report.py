"""Write a page about a table, or about an advisor's study.

The page is one file that loads nothing else. For a table, it says which learner to try, what is
worth knowing about its columns, and where it stands in the reference. With --advisor, it shows
what the advice is worth, which measures matter, and a map, on which a table is marked.
"""

import argparse
import sys
from pathlib import Path

from metafeatures.advice import Advisor
from metafeatures.batch.sources import Source
from metafeatures.cli.new_dataset import add_dataset_arguments, named_source
from metafeatures.cli.options import add_table_arguments
from metafeatures.errors import InputError
from metafeatures.outputs import check_outputs, printable, replacing
from metafeatures.reports.study import Study
from metafeatures.reports.table import report_page


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FILE] [--target COLUMN] [--advisor FOLDER] [-o PAGE.html] [options]"
    add_dataset_arguments(parser, "a folder from build-advisor, or an ASlib scenario")
    parser.add_argument(
        "--output", "-o", type=Path, metavar="PAGE.html", help="default: NAME-report.html, here"
    )
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    source = named_source(args)
    if args.advisor:
        output = _write_study(args, source)
    elif source:
        output = _output(args, Path(str(source.name)).stem.replace(":", "-"))
        with replacing(output) as unfinished:
            unfinished.write_bytes(report_page(source))
    else:
        raise InputError("Name a table, or pass --example or --advisor FOLDER.")
    print(f"Wrote {printable(str(output))}", file=sys.stderr)
    return 0


def _write_study(args: argparse.Namespace, source: Source | None) -> Path:
    title = args.advisor.resolve().name
    output = _output(args, title)
    data = source.load()[0] if source else None
    Study(Advisor.load(args.advisor), data, features=args.features, title=title).write(output)
    return output


def _output(args: argparse.Namespace, name: str) -> Path:
    output = args.output or Path(f"{name}-report.html")
    if output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} exists and is not a page; writing there would destroy it.")
    check_outputs(output, inputs=[args.file, args.features])
    return output
