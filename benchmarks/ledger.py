"""Time `metafeatures ledger --verify` on a long ledger, in a fresh process.

    python benchmarks/ledger.py [--trials N]

One trial in fifty is accepted and none is pruned. Each stores two outputs on 1,200 tasks.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from metafeatures.validation.trials.examination import source_digest
from metafeatures.validation.trials.ledger import Ledger, LedgerEntry, Opening

ACCEPT_EVERY = 50
N_TASKS = 1200
REPEATS = 5


def write_ledger(path: Path, n_trials: int) -> None:
    rng = np.random.default_rng(0)
    ledger = Ledger.create(path, Opening("benchmark"))
    for number in range(1, n_trials + 1):
        name, account, passed = f"measure_{number}", ledger.account, number % ACCEPT_EVERY == 0
        digest = source_digest(name.encode())
        entry = LedgerEntry(
            "trial",
            "measure",
            name,
            digest,
            "benchmark",
            account.after(passed).wealth,
            verdict="accepted" if passed else "rejected",
            p_value=account.alpha / 2 if passed else rng.uniform(0.02, 1),
            alpha=account.alpha,
            seconds=0.001,
            author="someone",
            commit=digest[:40],
            pull_request=number,
        )
        outputs = {f"{name}.{summary}": rng.normal(size=N_TASKS) for summary in ("mean", "sd")}
        ledger.append(entry, {"classification": outputs} if passed else None)


def verify(path: Path) -> tuple[float, float]:
    """The CPU seconds and the wall seconds of one run of the command."""

    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = cpu(), time.perf_counter()
    command = [sys.executable, "-m", "metafeatures", "ledger", "--verify", "--ledger", str(path)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return cpu() - start[0], time.perf_counter() - start[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=10_000)
    n_trials = parser.parse_args().trials
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ledger.jsonl")
        write_ledger(path, n_trials)
        cpu, wall = np.median([verify(path) for _ in range(REPEATS)], axis=0)
    print(f"{n_trials:,} trials: {cpu:.2f} CPU s, {wall:.2f} s wall (median of {REPEATS} runs)")


if __name__ == "__main__":
    main()
