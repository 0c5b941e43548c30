"""Write a page that compares a table with the reference datasets.

The page is one file that loads nothing else. The reference tables have at most 1,000 rows, so a
larger table is compared through a sample of that size: here --max-rows applies to every measure.
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from metafeatures.batch.sources import list_sources
from metafeatures.batch.writers import printable, replacing
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.errors import InputError
from metafeatures.example import load_example
from metafeatures.reports.table import report_page

SAMPLE_ROWS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [--target COLUMN] [-o PAGE.html] [options]"
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", metavar="FILE", help="a table, or openml:ID")
    add("--example", action="store_true", help="use the table that comes with the package")
    parser.add_argument(
        "--output", "-o", type=Path, metavar="PAGE.html", help="default: NAME-report.html, here"
    )
    add_table_arguments(parser)
    parser.set_defaults(max_rows=SAMPLE_ROWS)


def run(args: argparse.Namespace) -> int:
    template = source_template(args)
    if args.example:
        X, y = load_example()
        target = y.name if args.target is None else args.target
        source = replace(template, name="example", content=X.join(y), target=target)
    elif Path(args.file).expanduser().is_dir():
        raise InputError(f"{args.file} is a folder. A report is about one table.")
    else:
        # The page may be passed on, so it names the file and not where that is kept.
        source = replace(next(list_sources(args.file, template)), name=Path(args.file).name)
    output = args.output or Path(f"{Path(str(source.name)).stem.replace(':', '-')}-report.html")
    if output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output} exists and is not a page; writing there would destroy it.")
    with replacing(output) as unfinished:
        unfinished.write_bytes(report_page(source))
    print(f"Wrote {printable(str(output))}", file=sys.stderr)
    return 0
