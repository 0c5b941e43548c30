"""What `width.py` times on the command line: whole processes, with their workers."""

import subprocess
import sys
from functools import partial
from pathlib import Path

from calls import LEARNERS, TRIALS, Input, Prepare
from timing import Call

CHECKOUT = Path(__file__).parents[1]
FEATURE = """
from sklearn.impute import SimpleImputer
from metafeatures import Feature
feature = Feature(["x0"], SimpleImputer())
"""
NOT_TIMED = {
    **dict.fromkeys(["audit", "examine", "judge", "submit"], "they work on a pull request"),
    **dict.fromkeys(["freeze", "reference", "release"], "they rebuild the checkout's own files"),
}


def run(folder: Path, *words: object) -> None:
    line = [sys.executable, "-m", "metafeatures", *map(str, words)]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    # `check` exits with 1 on a rejection, which is as much work as an acceptance.
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise RuntimeError(done.stderr)


def plain(*words: str) -> Prepare:
    return lambda t: partial(run, t.scratch(), *words)


def on_file(name: str, *words: str) -> Prepare:
    return lambda t: partial(run, t.scratch(), name, t.file, *words, "--target", "y")


def in_project(*words: str, recorded: bool = False) -> Prepare:
    """In a project with one feature, `first.py`. FILE stands for the table."""

    def prepare(t: Input) -> Call:
        folder = t.project()
        path = folder / "src/project/features/first.py"
        path.write_text(FEATURE)
        if recorded:
            run(folder, "record", path)
        return partial(run, folder, *({"FILE": t.file, "first.py": path}.get(w, w) for w in words))

    return prepare


def check_measure(t: Input) -> Call:
    run(folder := t.scratch(), "new", "cheap")
    return partial(run, folder, "check", "cheap.py")


def build_advisor(t: Input) -> Call:
    tables = t.scratch()
    for position, (X, y) in enumerate(t.small_tables()):
        X.join(y).to_csv(tables / f"{position}.csv", index=False)
    options = "--target", "y", "--learners", ",".join(LEARNERS), "--jobs", 1, "--output", "advisor"
    return partial(run, t.scratch(), "build-advisor", tables, *options)


ON_TABLES: dict[str, Prepare] = {
    "extract": on_file("extract"),
    "recommend": on_file("recommend"),
    "encoders": on_file("encoders"),
    "report": on_file("report"),
    "init": on_file("init", "project"),
}
ONCE: dict[str, Prepare] = {
    "list": plain("list"),
    "describe": plain("describe", "n1"),
    "new": plain("new", "cheap"),
    "ledger --verify": plain("ledger", "--verify"),
    "prune": lambda t: partial(run, CHECKOUT, "prune"),
    "found, the catalogue": plain("found", "--ledger", "scratch.jsonl"),
    "site": lambda t: partial(run, CHECKOUT, "site", t.scratch()),
    "build-advisor, 12 tables": build_advisor,
    "automl": on_file("automl", "--max-trials", str(TRIALS), "--jobs", "1"),
    "check, a measure": check_measure,
    "check, a feature": in_project("check", "first.py"),
    "record, a feature": in_project("record", "first.py"),
    "transform": in_project("transform", "FILE", "--output", "out.csv", recorded=True),
}
