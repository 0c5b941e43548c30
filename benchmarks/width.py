"""Time every public function, estimator and command, and its growth with the table.

    python benchmarks/width.py [calls] [commands] [growth] [--only REGEX] [--store FILE]

Times are CPU seconds on one thread, workers included. A call is timed after a warm-up, and is the
best of the repeats that fit in a fifth of a second. With `--store`, a stopped run resumes.
"""

import argparse
import re
from pathlib import Path
from typing import Any, NamedTuple

import calls
import commands
import growth
import numpy as np
from jobs import PREPARERS, Job, measure
from tables import Shape
from tabulate import tabulate

import metafeatures as mf
from metafeatures import cli, encoders, metabags, validation
from metafeatures.running import ResultStore, Worker, result_key

SHAPES = {
    "Small": Shape(300, 6, 2),
    "Tall": Shape(100_000, 8, 2),
    "Wide": Shape(200, 900, 100),
    "Classes": Shape(5_000, 10, 2, classes=100),
    "Levels": Shape(5_000, 4, 6, levels=500),
    "Gaps": Shape(5_000, 16, 4, gaps=0.4),
    "Repeats": Shape(5_000, 10, 2, distinct_rows=40),
}
MEMORY_LIMIT = 6 * 10**9
TOLERANCE = 1.5  # A table that outgrows the processor's caches costs more for each cell.
NO_WORK = {"InputError", "MeasureError", "Undefined", "Vector", "ReadOptions"}
NO_WORK |= {"AddedValue", "Investing", "Selection", "default_experts"}


class Runner(NamedTuple):
    worker: Worker
    store: ResultStore
    only: re.Pattern[str]
    seed: int

    def result(self, part: str, label: str, shape: Shape) -> dict[str, Any]:
        job = Job(part, label, shape, self.seed)
        if not (found := self.store.get([key := result_key(*job)])):
            outcome = self.worker.call(measure, job)
            if outcome.failure:
                raise SystemExit(f"{job}: {outcome.failure.traceback or outcome.failure}")
            self.store.put(found := {key: outcome.value})
        return found[key]

    def times(self, part: str, label: str) -> list[str]:
        return [shown(self.result(part, label, shape)["time"]) for shape in SHAPES.values()]

    def show_times(self, part: str) -> None:
        cases, rows = {"calls": calls, "commands": commands}[part], []
        for label in filter(self.only.search, cases.ON_TABLES):
            rows.append([quoted(label), *self.times(part, label)])
            if part == "calls" and label in calls.PEERS:
                peer = calls.PEERS[label][0]
                rows.append([f"*{peer}*", *self.times("peers", peer)])
        show(rows, [part.capitalize(), *SHAPES])
        rows = [
            [quoted(label), shown(self.result(part, label, SHAPES["Small"])["time"])]
            for label in filter(self.only.search, cases.ONCE)
        ]
        show(rows, [f"Other {part}", "Seconds"])

    def show_growth(self) -> None:
        for gauge, unit, scale in (("time", "ms", 1e3), ("memory", "MB", 1e-6)):
            rows = []
            for label in filter(self.only.search, growth.NEEDS):
                cost = getattr(growth.NEEDS[label], gauge)
                usual = self.result("growth", label, growth.USUAL)[gauge]
                rows.append(row := [quoted(label), cost, shown(usual * scale)])
                for shape in growth.TENFOLD.values():
                    found = self.result("growth", label, shape)[gauge] / usual
                    allowed = growth.allowed_growth(cost, shape)
                    mark = "**" * (found > TOLERANCE * allowed)
                    row.append(f"{mark}{found:.1f}{mark} ({allowed:,.0f})")
            show(rows, [gauge.capitalize(), "Needs", f"Usual, {unit}", *growth.TENFOLD])


def shown(value: float | str) -> str:
    if isinstance(value, str):
        return value
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def quoted(label: str) -> str:
    return re.sub(r"^[^ ,]+", r"`\g<0>`", label)


def show(rows: list[list[str]], headers: list[str]) -> None:
    if rows:
        print(tabulate(rows, headers, "github", disable_numparse=True), end="\n\n", flush=True)


def untimed_names() -> list[str]:
    """The public names and commands that have neither a case nor a reason for having none."""

    def covered(part: str) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(PREPARERS[part])))

    public = {*mf.__all__, *validation.__all__, *encoders.__all__, *metabags.__all__} - NO_WORK
    names = {name for name, *_ in cli._commands()} - commands.NOT_TIMED.keys()
    return sorted((public - covered("calls")) | (names - covered("commands")))


def main() -> None:
    parts = ["calls", "commands", "growth"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=[*parts, []], help="default: all three")
    parser.add_argument("--only", type=re.compile, default="", help="the labels to time")
    parser.add_argument("--store", type=Path, help="keep results here, and skip those it has")
    parser.add_argument("--seed", type=int, default=1, help="of the tables")
    args = parser.parse_args()
    with Worker(memory_limit=MEMORY_LIMIT) as worker, ResultStore(args.store) as store:
        runner = Runner(worker, store, args.only, args.seed)
        for part in args.parts or parts:
            runner.show_growth() if part == "growth" else runner.show_times(part)
    if names := untimed_names():
        raise SystemExit(f"These have no case yet: {', '.join(names)}.")


if __name__ == "__main__":
    main()
