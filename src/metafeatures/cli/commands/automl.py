"""Find a model for one table, and predict the rows of another.

The predictions are written as CSV: a row for each row of NEW, with each class's
probability. Without NEW, the leaderboard is the output. Ctrl-C ends the search,
and keeps the best model so far.
"""

import argparse
import json
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import pandas as pd
from tabulate import tabulate

import metafeatures as mf
from metafeatures.batch.sources import Source
from metafeatures.batch.writers import account
from metafeatures.cli.options import add_table_arguments, source_template
from metafeatures.dataset.schema import level_labels
from metafeatures.errors import InputError, unknown_name
from metafeatures.files import ReadOptions, TableFile, read_table
from metafeatures.outputs import check_outputs, printable
from metafeatures.outputs.tables import check_table_output, read_kept, write_table

DEFAULT_RUNTIME = 60.0
TRIALS_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s FILE [NEW] --target COLUMN [options]"
    add = parser.add_argument
    add("file", metavar="FILE", help="the table to learn from, or openml:ID")
    add("new", nargs="?", metavar="NEW", help="the table to predict")
    add("--output", "-o", type=Path, metavar="FILE", help="write the predictions here")
    add("--keep", action="append", default=[], metavar="COLUMN", help="copy from NEW (repeatable)")
    add("--archive", type=Path, metavar="FILE", help="write every trial here, as CSV")

    add = parser.add_argument_group("the search").add_argument
    unless = f"default: {DEFAULT_RUNTIME:g}, or no limit with --max-trials"
    add("--runtime", type=float, metavar="SECONDS", help=unless)
    add("--max-trials", type=int, metavar="N", help="alone, it makes a run reproducible")
    add("--metric", metavar="NAME", help="a scikit-learn scorer (default: accuracy or RMSE)")
    add(
        "--preset", choices=("default", "mlr3automl"), default="default", help="whose search to run"
    )
    add("--learners", metavar="A,B", help="default: all of the preset's")
    add(
        "--preprocessing",
        choices=("full", "stability", "none"),
        default="full",
        help="default: full",
    )
    add("--folds", type=int, metavar="N", help="default: what the runtime allows")
    add("--learner-timeout", type=float, metavar="SECONDS", help="for each trial")
    add("--jobs", "-j", type=int, default=-1, metavar="N", help="default: a worker for each core")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler")
    add_table_arguments(parser, samples=False)


def run(args: argparse.Namespace) -> int:
    _check_paths(args)
    template = source_template(args)
    file = read_table(args.file, template.reading)
    X, y, task = _training_table(file, template)
    new = _new_table(args.new, file, str(y.name), template.reading) if args.new else None
    kept = read_kept(args.new, args.keep, template.reading)
    model = _estimator(args, task, template)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # They are notes too.
        model.fit(X, y)
    _print_leaderboard(model, sys.stdout if new is None else sys.stderr)
    if args.archive:
        trials = model.archive_.reset_index()
        trials["configuration"] = trials["configuration"].map(json.dumps)
        write_table(trials, args.archive)
    if new is not None:
        write_table(_predict(model, new, y.name), args.output, kept)
    return 0


def _check_paths(args: argparse.Namespace) -> None:
    if not args.new and (args.output or args.keep):
        raise InputError("There is nothing to predict. Name a second table after the first.")
    check_table_output(args.output)
    check_outputs(args.output, args.archive, inputs=[args.file, args.new])


def _training_table(
    file: TableFile, template: Source
) -> tuple[pd.DataFrame, "pd.Series[Any]", str]:
    target = file.how.get("target") if template.target is None else template.target
    data, table, _ = replace(
        template, content=file.frame, target=target, reading=ReadOptions()
    ).load()
    if data.task == "unsupervised":
        raise InputError("Name the column to predict with --target.")
    _note(*account({"table": table | {"read": file.how}, "notes": file.notes}))
    return file.frame.drop(columns=table["target"]), file.frame[table["target"]], data.task


def _new_table(name: str, like: TableFile, target: str, reading: ReadOptions) -> pd.DataFrame:
    """The training table's predictors, read as they were there."""
    file = read_table(name, replace(reading, drop=(*reading.drop, target)), like=like)
    predictors = like.frame.columns.drop(target)
    if absent := [column for column in predictors if column not in file.frame]:
        raise InputError(f"{name}: {unknown_name('column', absent[0], file.frame.columns)}")
    _note(*(f"{name}: {note}" for note in file.notes))
    return file.frame[predictors]


def _estimator(args: argparse.Namespace, task: str, template: Source) -> Any:
    has_limit = args.runtime is not None or args.max_trials is not None
    return (mf.AutoMLRegressor if task == "regression" else mf.AutoMLClassifier)(
        args.runtime if has_limit else DEFAULT_RUNTIME,
        max_trials=args.max_trials,
        metric=args.metric,
        preset=args.preset,
        learners=args.learners and [name.strip() for name in args.learners.split(",")],
        preprocessing=args.preprocessing,
        cv=args.folds,
        learner_timeout=args.learner_timeout,
        n_jobs=args.jobs,
        client=args.scheduler,
        types=template.settings["types"],
        seed=args.seed,
        progress=sys.stderr.isatty(),
    )


def _predict(model: Any, X: pd.DataFrame, target: Any) -> pd.DataFrame:
    if not hasattr(model, "classes_"):
        return pd.DataFrame({target: model.predict(X)})
    labels = level_labels(model.classes_.tolist())[:-1]
    table = pd.DataFrame(model.predict_proba(X), columns=[f"p_{label}" for label in labels])
    likeliest = table.to_numpy().argmax(axis=1)
    shown = model.classes_.astype(int) if model.classes_.dtype.kind == "f" else model.classes_
    return pd.concat([pd.Series(shown[likeliest], name=target), table.round(6)], axis=1)


def _print_leaderboard(model: Any, out: TextIO) -> None:
    board = model.leaderboard_
    shown = board[(board["weight"] > 0) | board.index.isin(board.index[:TRIALS_SHOWN])]
    rows = [("", "ensemble", model.validation_score_, None, None, None)]
    rows += shown[["learner", "score", "weight", "share", "seconds"]].itertuples()
    headers = ["trial", "learner", model.metric_, "weight", "rows", "seconds"]
    print(file=sys.stderr, flush=True)
    print(tabulate(rows, headers, floatfmt=["", "", "#.5g", ".2f", ".0%", ".2f"]), file=out)
    out.flush()
    statuses = model.archive_["status"].iloc[1:].value_counts()
    counts = ", ".join(f"{count} {status}" for status, count in statuses.items())
    _note("", f"Trials: {counts}.", *model.notes_)


def _note(*sentences: str) -> None:
    for sentence in sentences:
        print(printable(sentence), file=sys.stderr)
