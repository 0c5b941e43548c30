"""Build an advisor from your own tables, learners and metric.

It is saved as a folder for `recommend --advisor`. Results are kept in FOLDER.sqlite as they
finish, so a stopped run resumes, and a new table or learner costs only its own share.
"""

import argparse
import runpy
import sys
import warnings
from pathlib import Path
from typing import Any

from tabulate import tabulate

from metafeatures.advice import Advisor
from metafeatures.advice.advisor import check_destination
from metafeatures.advice.model import MIN_FAMILIES
from metafeatures.batch.sources import Source, list_sources, read_manifest
from metafeatures.batch.writers import printable
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.errors import InputError
from metafeatures.metadataset import BuildOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE... --target COLUMN --output FOLDER [options]"
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a table, a folder of them, or openml:ID")
    add("--manifest", type=Path, metavar="FILE", help="a table with columns file, target and task")
    add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="where to save it")
    learners = "names from the panel, or a Python file with a dict LEARNERS of estimators"
    add("--learners", metavar="A,B|FILE.py", help=learners)
    add("--metric", metavar="NAME", help="a scikit-learn scorer (default: auc or closeness)")
    add("--measures", default="curated", metavar="A,B", help="as for extract (default: curated)")
    add("--folder-families", action="store_true", help="tables in one folder share a source")
    add("--jobs", "-j", type=int, default=-1, metavar="N", help="default: a worker for each core")
    add("--time-limit", type=float, metavar="SECONDS", help="for each table; by default none")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_destination(args.output)
    sources = _sources(args)
    by_folder = {source.name: str(Path(str(source.name)).parent) for source in sources}
    store = Path(f"{args.output.resolve()}.sqlite")
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(printable(str(message)), file=sys.stderr)
        advisor = Advisor.build(
            sources,
            learners=_learners(args.learners),
            scoring=args.metric,
            measures=args.measures,
            families=by_folder if args.folder_families else None,
            options=BuildOptions(store=store, n_jobs=args.jobs, time_limit=args.time_limit),
            seed=args.seed,
        )
    advisor.save(args.output)
    n_tables, n_learners = advisor.meta.scores.shape
    print(f"Saved {n_learners} learners on {n_tables:,} tables to {args.output}.", file=sys.stderr)
    if advisor.meta.families.nunique() > MIN_FAMILIES:
        print("On families held out in turn, beside the best fixed choice:")
        figures = advisor.evaluate()
        print(tabulate(figures, "keys", floatfmt=("g", *[".3f"] * figures.shape[1])))
    return 0 if n_tables == len(sources) else 1


def _sources(args: argparse.Namespace) -> list[Source]:
    """The tables that were named, less the files of an earlier build in an input folder."""
    template = source_template(args)
    listed = read_manifest(args.manifest, template) if args.manifest else []
    return [
        source
        for source in [*listed, *list_sources(args.files, template)]
        if Path(source.content).resolve().parent != args.output.resolve()
    ]


def _learners(request: str | None) -> Any:
    if request is None or not request.endswith(".py"):
        return request
    if not Path(request).is_file():
        raise InputError(f"There is no file {request}.")
    if not isinstance(learners := runpy.run_path(request).get("LEARNERS"), dict):
        raise InputError(f"{request} must define LEARNERS, a dict of estimators by name.")
    return learners
