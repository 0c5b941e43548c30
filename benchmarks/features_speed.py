"""Time a stream of 300 features, and `metafeatures check` on a large table with 50 accepted."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from metafeatures.validation import stream_select
from metafeatures.validation.features.project import MAX_ROWS
from metafeatures.validation.features.template import create_project
from metafeatures.validation.trials.ledger import Ledger, LedgerEntry

N_COLUMNS, N_ACCEPTED = 20, 50
CANDIDATE = """
from metafeatures import Feature
feature = Feature(["x18", "x19"], lambda df: df.x18 * df.x19)
"""


def time_stream():
    """A third of the candidates are one-hot blocks, and a fifth of all are useful."""
    rng, candidates, y = np.random.default_rng(0), {}, 0
    for index in range(300):
        one_hot = np.eye(10)[rng.integers(10, size=3000)]
        block = rng.normal(size=(3000, 1)) if index % 3 else one_hot
        candidates[str(index)] = block
        y += (index % 5 == 0) * block @ rng.normal(size=block.shape[1])
    y += rng.normal(size=3000)
    started = time.process_time()
    n_accepted = len(stream_select(candidates, y).accepted)
    print(f"300 features, 3,000 rows: {time.process_time() - started:.1f} s, {n_accepted} accepted")


def set_up(folder, n_rows, max_rows):
    """A project on a CSV file. To save time, its 50 products go on the ledger without a test."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(n_rows, N_COLUMNS)).round(3)).add_prefix("x")
    pairs = itertools.islice(itertools.combinations(table, 2), N_ACCEPTED)
    products = {f"{a}_{b}": (table[a] * table[b]).to_numpy() for a, b in pairs}
    y = sum(products.values()) + table.x18 * table.x19 + rng.normal(size=n_rows)
    if not (path := folder / "table.csv").exists():
        table.assign(y=y.round(3)).to_csv(path, index=False)
    project = create_project(folder / f"project{max_rows}", path, "y", max_rows=max_rows)
    ledger = Ledger(project.ledger_path)
    for name, column in products.items():
        account = ledger.account
        identity = "feature", name, "0" * 64, project.reference
        entry = LedgerEntry(
            "trial", *identity, account.after(True).wealth, "accepted", 0, account.alpha
        )
        ledger.append(entry, {"regression": {name: column[project.problem.tested]}})
    (project.root / "candidate.py").write_text(CANDIDATE)
    return project.root


def time_check(root):
    """CPU seconds, wall seconds and peak bytes of the command and its children, and its verdict."""
    command = [sys.executable, "-m", "metafeatures", "check", "candidate.py", "--format=json"]
    before, started, peak = os.times(), time.monotonic(), 0
    with psutil.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in processes))
            time.sleep(0.05)
        verdict = json.load(process.stdout)["verdict"]
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return cpu, time.monotonic() - started, peak, verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--folder", type=Path, help="keep the projects here, and reuse them")
    args = parser.parse_args()
    time_stream()
    with tempfile.TemporaryDirectory() as temporary:
        folder = args.folder or Path(temporary)
        folder.mkdir(exist_ok=True)
        for max_rows in (MAX_ROWS, 0):
            if not (root := folder / f"project{max_rows}").exists():
                set_up(folder, args.rows, max_rows)
            cpu, wall, peak, verdict = time_check(root)
            print(
                f"check, {args.rows:,} rows, tested on {max_rows or 'all'}: {cpu:.1f} s CPU, "
                f"{wall:.1f} s wall, {peak / 1e9:.2f} GB, {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    main()
