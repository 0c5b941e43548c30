"""Compute the meta-features of files and folders.

A single file runs in this process. Several run in worker processes, where one that is bad, hangs
or crashes costs only its own row; the exit status is then 1.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

from tqdm import tqdm

from metafeatures.batch import writers
from metafeatures.batch.many import DEFAULT_TIME_LIMIT, made_by, stream_rows
from metafeatures.batch.rows import Row
from metafeatures.batch.sources import Source, list_sources, read_manifest
from metafeatures.catalogue import COSTS
from metafeatures.cli.options import add_table_arguments, parse_assignments, source_template
from metafeatures.errors import InputError
from metafeatures.example import load_example
from metafeatures.extraction.plan import Plan, make_plan

FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "json", ".parquet": "parquet"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... [--target COLUMN] [--measures A,B] [options]"
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a table, a folder of them, or openml:ID")
    add("--example", action="store_true", help="use the table that comes with the package")
    add("--manifest", type=Path, metavar="FILE", help="a table with columns file, target and task")
    add("--format", choices=("table", "json", "csv", "parquet"), help="of the output")
    add("--output", "-o", type=Path, metavar="FILE", help="write here, in the format of its name")

    add = parser.add_argument_group("what to compute").add_argument
    sets = "curated (the default), standard, all, groups, measures or outputs such as cor.mean"
    add("--measures", default="curated", metavar="A,B", help=sets)
    add("--summaries", default="curated", metavar="A,B", help="curated, all, none or names")
    add("--max-cost", choices=COSTS, help="leave out costlier measures")
    for option, what in (("--param", "a measure or group"), ("--summary-param", "a summary")):
        add(option, action="append", default=[], metavar="NAME.KEY=VALUE", help=f"set {what}")

    add_table_arguments(parser)

    add = parser.add_argument_group("many datasets").add_argument
    add("--jobs", "-j", type=int, default=-1, metavar="N", help="default: a worker for each core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    add("--time-limit", type=float, metavar="SECONDS", help=f"default: {DEFAULT_TIME_LIMIT:g} each")
    add("--store", type=Path, metavar="FILE", help="resume from here (default: OUTPUT.sqlite)")


def run(args: argparse.Namespace) -> int:
    summaries = None if args.summaries == "none" else args.summaries
    params = parse_assignments(args.param), parse_assignments(args.summary_param)
    plan = make_plan(args.measures, summaries, *params, args.max_cost)
    template = source_template(args)
    sources = _sources(args, template)
    workers, store = None, args.store
    if len(sources) > 1 or args.scheduler or args.time_limit is not None:
        time_limit = DEFAULT_TIME_LIMIT if args.time_limit is None else args.time_limit
        workers = {"n_jobs": args.jobs, "time_limit": time_limit, "client": args.scheduler}
        store = store or (args.output and Path(f"{args.output}.sqlite"))

    failures: list[Row] = []
    on_screen = args.output is None and sys.stdout.isatty()  # The rows then show the progress.
    rows = stream_rows(sources, plan, store, workers, progress=bool(workers) and not on_screen)
    _write(_reporting(rows, failures), plan, made_by(plan, template.settings), args)
    if failures:
        print(f"{len(failures):,} of {len(sources):,} datasets have no values.", file=sys.stderr)
    return 1 if failures else 0


def _sources(args: argparse.Namespace, template: Source) -> list[Source]:
    listed = read_manifest(args.manifest, template) if args.manifest else []
    taken = {_place(source.content) for source in listed}
    if args.example:
        X, y = load_example()
        listed.append(replace(template, name="example", content=X.join(y), target=y.name))
    if args.output and _place(args.output) in taken | {_place(Path(name)) for name in args.files}:
        raise InputError(f"{args.output} is one of the inputs; writing there would destroy it.")
    found = list(list_sources(args.files, template))
    output_is_there = args.output and any(_place(s.content) == _place(args.output) for s in found)
    if output_is_there and not Path(f"{args.output}.sqlite").exists():
        raise InputError(f"{args.output} is a table in an input folder. Choose another output.")
    taken |= {_place(args.manifest), _place(args.output)}
    sources = listed + [source for source in found if _place(source.content) not in taken]
    if not sources:
        raise InputError("Name at least one file or folder, or try --example.")
    return sources


def _place(location: Any) -> Any:
    return location.resolve() if isinstance(location, Path) else location


def _reporting(rows: Iterable[Row], failures: list[Row]) -> Iterator[Row]:
    for row in rows:
        if row.error:
            failures.append(row)
            cause = row.error.removeprefix(f"{row.name}: ")  # The reader names the file too.
            tqdm.write(writers.printable(f"{row.name}: {cause}"), sys.stderr)
        yield row


def _write(rows: Iterable[Row], plan: Plan, made: dict[str, Any], args: argparse.Namespace) -> None:
    def write_text(out: TextIO) -> None:
        if kind == "table":
            writers.write_table(rows, plan, out, sys.stderr)
        else:
            (writers.write_csv if kind == "csv" else writers.write_json)(rows, plan, made, out)

    output: Path | None = args.output
    kind = args.format or (FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else "table")
    if kind is None:
        raise InputError(
            f"End the output's name in {', '.join(FORMAT_OF_SUFFIX)}, or set --format."
        )
    if output is None:
        if kind == "parquet":
            raise InputError("Parquet is not text, so name a file with --output.")
        write_text(sys.stdout)
        return
    with writers.replacing(output) as unfinished:
        if kind == "parquet":
            writers.write_parquet(rows, plan, made, unfinished)
        else:
            with unfinished.open("w", encoding="utf-8", newline="") as out:
                write_text(out)
