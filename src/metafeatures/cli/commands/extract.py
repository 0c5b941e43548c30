"""Compute the meta-features of files and folders.

A single file runs in this process. Several run in worker processes, where one that is bad, hangs
or crashes costs only its own row; the exit status is then 1.
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

from tqdm import tqdm

from metafeatures.batch import writers
from metafeatures.batch.many import DEFAULT_TIME_LIMIT, made_by, stream_rows
from metafeatures.batch.rows import Row
from metafeatures.batch.sources import Source, list_sources, read_manifest
from metafeatures.catalogue import COSTS
from metafeatures.cli.options import (
    add_table_arguments,
    example_source,
    parse_assignments,
    source_template,
)
from metafeatures.cli.value_table import print_values
from metafeatures.errors import InputError
from metafeatures.extraction.plan import Plan, make_plan
from metafeatures.outputs import (
    check_outputs,
    is_stream,
    printable,
    replacing,
    same_file,
    text_output,
)

FORMAT_OF_SUFFIX = {".csv": "csv", ".json": "json", ".jsonl": "json", ".parquet": "parquet"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... [--target COLUMN] [--measures A,B] [options]"
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a table, a folder of them, or openml:ID")
    add("--example", action="store_true", help="use the table that comes with the package")
    add("--manifest", type=Path, metavar="FILE", help="a table of file, target, task and drop")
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
    template, kind = source_template(args), _format(args)
    output = _Output(args.output, kind)
    sources = _sources(args, template, output)
    workers, store = None, args.store
    if len(sources) > 1 or args.scheduler or args.time_limit is not None:
        time_limit = DEFAULT_TIME_LIMIT if args.time_limit is None else args.time_limit
        workers = {"n_jobs": args.jobs, "time_limit": time_limit, "client": args.scheduler}
        workers["fork"] = args.own_process
        if output.path and not is_stream(output.path):
            store = store or Path(f"{output.path}.sqlite")
    files = [source.content for source in sources if isinstance(source.content, Path)]
    check_outputs(output.path, inputs=[args.manifest, store, *files])

    failures: list[Row] = []
    on_screen = output.path is None and sys.stdout.isatty()  # The rows then show the progress.
    progress = bool(workers) and not on_screen

    def rows() -> Iterator[Row]:
        for row in stream_rows(sources, plan, store, workers, progress=progress):
            if row.error:
                failures.append(row)
                cause = row.error.removeprefix(f"{row.name}: ")  # The reader names the file too.
                tqdm.write(printable(f"{row.name}: {cause}"), sys.stderr)
            yield row
        output.refuse_loss({str(row.name) for row in failures}, len(failures) == len(sources))

    output.write(rows(), plan, made_by(plan, template.settings))
    if failures:
        print(f"{len(failures):,} of {len(sources):,} datasets have no values.", file=sys.stderr)
    return 1 if failures else 0


class _Output:
    """Where the rows go, and what is there already."""

    def __init__(self, path: Path | None, kind: str) -> None:
        self.path, self.kind = path, kind

    @cached_property
    def earlier_datasets(self) -> set[str] | None:
        """Those with values in the file that will be replaced, if this command wrote it."""
        assert self.path
        return writers.datasets_with_values(self.path, self.kind)

    def refuse_loss(self, failed: set[str], all_failed: bool) -> None:
        """A slip such as a mistyped target fails most datasets, and must not cost their values."""
        if not (failed and self.path and self.path.is_file()):
            return
        earlier = self.earlier_datasets
        if (all_failed and earlier != set()) or (
            earlier and len(earlier & failed) > len(earlier) / 2
        ):
            raise InputError(
                f"{'All' if all_failed else 'Most'} of the datasets failed, so {self.path} is left "
                "as it was. Correct the cause above, or choose another output."
            )

    def write(self, rows: Iterable[Row], plan: Plan, made: dict[str, Any]) -> None:
        if self.path and self.kind == "parquet":
            with replacing(self.path) as unfinished:
                writers.write_parquet(rows, plan, made, unfinished)
        elif self.kind == "table":
            with text_output(self.path) if self.path else nullcontext(sys.stdout) as out:
                print_values(rows, plan, out, sys.stderr)
        else:
            write = writers.write_csv if self.kind == "csv" else writers.write_json
            with text_output(self.path) as out:
                write(rows, plan, made, out)


def _format(args: argparse.Namespace) -> str:
    output: Path | None = args.output
    kind = args.format or (FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else "table")
    if kind is None:
        endings = ", ".join(FORMAT_OF_SUFFIX)
        raise InputError(f"End the output's name in {endings}, or set --format.")
    if kind == "parquet" and output is None:
        raise InputError("Parquet is not text, so name a file with --output.")
    return kind


def _sources(args: argparse.Namespace, template: Source, output: _Output) -> list[Source]:
    check_outputs(output.path, inputs=[name for name in args.files if Path(name).is_file()])
    sources = read_manifest(args.manifest, template) if args.manifest else []
    taken = {_place(source.content) for source in sources} | {_place(args.manifest)}
    if args.example:
        sources.append(example_source(template))
    for source in list_sources(args.files, template):
        if (
            output.path
            and isinstance(source.content, Path)
            and same_file(source.content, output.path)
        ):
            if output.earlier_datasets is None:
                raise InputError(
                    f"{output.path} is a table in an input folder. Choose another output."
                )
        elif _place(source.content) not in taken:
            sources.append(source)
    if not sources:
        raise InputError("Name at least one file or folder, or try --example.")
    return sources


def _place(location: Any) -> Any:
    return location.resolve() if isinstance(location, Path) else location
