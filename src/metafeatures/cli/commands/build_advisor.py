"""Build an advisor from your own results, or by scoring learners on your own tables.

With --scores, nothing is run: the algorithms are only names, and the datasets are described by
--features, by measuring their tables, or both. The advisor is saved as a folder for `recommend
--advisor`, with its study as the page study.html. Work on tables is kept in FOLDER.sqlite as it
finishes, so a stopped run resumes, and a new table or learner costs only its own share.
"""

import argparse
import runpy
import sys
import textwrap
import warnings
from pathlib import Path
from typing import Any

from tabulate import tabulate

from metafeatures.advice import Advisor
from metafeatures.advice.model import MIN_FAMILIES
from metafeatures.advice.storage import check_destination
from metafeatures.batch.sources import Source, list_sources, read_manifest
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.errors import InputError
from metafeatures.metadataset import BuildOptions
from metafeatures.outputs import printable
from metafeatures.reports.plots import number
from metafeatures.reports.study import Study

PAGE = "study.html"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s FILE... --target COLUMN --output FOLDER [options]\n"
        "       %(prog)s [FILE...] --scores FILE [--features FILE] --output FOLDER [options]"
    )
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a table, a folder of them, or openml:ID")
    add("--manifest", type=Path, metavar="FILE", help="a table with columns file, target and task")
    add("--output", "-o", type=Path, required=True, metavar="FOLDER", help="where to save it")
    learners = "names from the panel, or a Python file with a dict LEARNERS of estimators"
    add("--learners", metavar="A,B|FILE.py", help=learners)
    metric = "a scikit-learn scorer (default: auc or closeness); with --scores, the score's column"
    add("--metric", metavar="NAME", help=metric)
    measures = "as for extract (default: curated, or all for tables without a target)"
    add("--measures", metavar="A,B", help=measures)
    families = parser.add_mutually_exclusive_group().add_argument
    families("--families", type=Path, metavar="FILE", help="a table of datasets and their sources")
    families("--folder-families", action="store_true", help="tables in one folder share a source")
    add("--jobs", "-j", type=int, default=-1, metavar="N", help="default: a worker for each core")
    add("--time-limit", type=float, metavar="SECONDS", help="for each table; by default none")
    add = parser.add_argument_group("results that you have").add_argument
    scores = "datasets by algorithms, a row for each run, or the folder of an ASlib scenario"
    add("--scores", type=Path, metavar="FILE", help=scores)
    add("--features", type=Path, metavar="FILE", help="your own, with a row for each dataset")
    add("--minimize", action="store_true", help="lower scores are better, as for errors")
    add_table_arguments(parser)


def run(args: argparse.Namespace) -> int:
    check_destination(args.output)
    if args.scores and args.learners:
        raise InputError("--scores takes the place of --learners, so give only one of them.")
    if not args.scores and (args.features or args.minimize):
        raise InputError("--features and --minimize go with --scores FILE.")
    sources = _sources(args)
    by_folder = {source.name: str(Path(str(source.name)).parent) for source in sources}
    store = Path(f"{args.output.resolve()}.sqlite")
    common: dict[str, Any] = {
        "families": by_folder if args.folder_families else args.families,
        "options": BuildOptions(store=store, n_jobs=args.jobs, time_limit=args.time_limit),
    } | ({"measures": args.measures} if args.measures else {})
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_: print(printable(str(message)), file=sys.stderr)
        if args.scores:
            results = {"features": args.features, "minimize": args.minimize, "metric": args.metric}
            advisor = Advisor.from_results(args.scores, tables=sources or None, **results, **common)
        else:
            scored = {"learners": _learners(args.learners), "scoring": args.metric}
            advisor = Advisor.build(sources, seed=args.seed, **scored, **common)
    advisor.save(args.output)
    n_tables, n_learners = advisor.meta.scores.shape
    print(f"Saved {n_learners} learners on {n_tables:,} tables to {args.output}.", file=sys.stderr)
    (args.output / PAGE).unlink(missing_ok=True)
    if advisor.meta.families.nunique() > MIN_FAMILIES:
        _print_findings(advisor)
        Study(advisor, title=args.output.resolve().name).write(args.output / PAGE)
        print(f"Wrote {printable(str(args.output / PAGE))}", file=sys.stderr)
    return 0 if args.scores or n_tables == len(sources) else 1


def _print_findings(advisor: Advisor) -> None:
    evaluation, importance = advisor.evaluate(), advisor.importance()
    rows = []
    for name, figures in evaluation.attrs["choosers"].items():
        score, regret, low, high = map(number, figures.values())
        rows.append((name, score, regret, f"{low} to {high}"))
    direction = "lower" if advisor.meta.minimize else "higher"
    headers = ["", printable(f"{advisor.meta.metric} ({direction} is better)"), "regret", "95%"]
    print(tabulate(rows, headers, disable_numparse=True, colalign=["left", *["right"] * 3]))
    accepted = ", ".join(importance.index[importance["accepted"]])
    for words in (evaluation.attrs["verdict"], importance.attrs["verdict"]):
        print("", textwrap.fill(printable(words), 100), sep="\n")
    if accepted:
        print(textwrap.fill(printable(f"Accepted: {accepted}."), 100), flush=True)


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
