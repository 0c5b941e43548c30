"""Time and peak memory on large tables, each case in a fresh process (Linux only).

    python benchmarks/large.py [--beside PYTHON] [--only WORD]

`--beside` names the interpreter of an environment that holds another release.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
import warnings
from functools import partial

import numpy as np
from scipy import sparse
from tables import generated
from tabulate import tabulate
from timing import resident_bytes

import metafeatures as mf


def bag_of_words(n_rows: int, n_columns: int) -> tuple:
    """Counts that fill 1% of the cells, and a class that follows from them."""
    rng, size = np.random.default_rng(0), n_rows * n_columns // 100
    places = rng.integers(n_rows, size=size), rng.integers(n_columns, size=size)
    X = sparse.csr_matrix((rng.geometric(0.6, size).astype(float), places), (n_rows, n_columns))
    return X, X @ rng.normal(size=n_columns) > 0


def many_levels() -> tuple:
    X, y = generated(6_000, 8)
    return X.assign(code=[f"level {row % 3_000}" for row in X.index]), y


def with_mfe(X: object, y: object) -> object:
    return mf.MFE().fit(X, y).extract(suppress_warnings=True)


CASES = {
    "The default call, 1,000,000 x 20": (partial(generated, 1_000_000, 20), mf.extract),
    "The default call, 30,000 x 400": (partial(generated, 30_000, 400), mf.extract),
    "The default call, sparse 2,000 x 2,000": (partial(bag_of_words, 2_000, 2_000), mf.extract),
    "The default call, sparse 20,000 x 25,000": (partial(bag_of_words, 20_000, 25_000), mf.extract),
    "`standard`, 1,000,000 x 20": (
        partial(generated, 1_000_000, 20),
        partial(mf.extract, measures="standard"),
    ),
    "Exact `all`, 20,000 x 20": (
        partial(generated, 20_000, 20),
        partial(mf.extract, measures="all", max_rows=None),
    ),
    "`MFE`, 6,000 rows and 3,000 levels": (many_levels, with_mfe),
}


def measure(name: str, gigabytes: float) -> list[float]:
    """Wall seconds, CPU seconds and the process's peak resident gigabytes, the table included."""
    resource.setrlimit(resource.RLIMIT_AS, (int(gigabytes * 1e9),) * 2)
    warnings.simplefilter("ignore")
    make_table, call = CASES[name]
    table = make_table()
    call(*mf.load_example())
    wall, cpu = time.perf_counter(), time.process_time()
    call(*table)
    return [time.perf_counter() - wall, time.process_time() - cpu, resident_bytes() / 1e9]


def in_fresh_process(python: str, name: str, gigabytes: float, threads: int) -> list[str]:
    command = [python, __file__, "--child", name, "--gigabytes", str(gigabytes)]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    child = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if child.returncode == 0:
        return [f"{figure:.3g}" for figure in json.loads(child.stdout)]
    if "MemoryError" not in child.stderr:
        raise SystemExit(child.stderr)
    return ["", "", f"over {gigabytes:g}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--beside", metavar="PYTHON", help="also measure this interpreter's release"
    )
    parser.add_argument("--only", default="", metavar="WORD", help="the cases that hold this")
    parser.add_argument("--threads", type=int, nargs="+", default=[2])
    parser.add_argument("--gigabytes", type=float, default=5, help="the cap on address space")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        print(json.dumps(measure(args.child, args.gigabytes)))
        return
    releases = {"this": sys.executable} | ({"other": args.beside} if args.beside else {})
    rows = [
        [name, release, threads, *in_fresh_process(python, name, args.gigabytes, threads)]
        for name in CASES
        if args.only in name
        for release, python in releases.items()
        for threads in args.threads
    ]
    print(tabulate(rows, ["Case", "Release", "Threads", "Wall, s", "CPU, s", "Peak, GB"], "github"))


if __name__ == "__main__":
    main()
