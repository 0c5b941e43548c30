"""Time and peak memory on large tables, each case in a fresh process (Linux only).

python benchmarks/large.py
"""

import time

import joblib
from tables import generated
from tabulate import tabulate
from timing import resident_bytes

import metafeatures as mf
from metafeatures.running import Worker

CASES = {
    "Exact `all`, 20,000 x 20": (20_000, {"measures": "all", "max_rows": None}),
    "The default call, 1,000,000 x 20": (1_000_000, {}),
    "`standard`, 1,000,000 x 20": (1_000_000, {"measures": "standard"}),
}


def measure(case: tuple) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and the process's peak resident gigabytes, the table included."""
    n_rows, request = case
    table = generated(n_rows, 20)
    mf.extract(*mf.load_example(), **request)
    wall, cpu = time.perf_counter(), time.process_time()
    mf.extract(*table, **request)
    return time.perf_counter() - wall, time.process_time() - cpu, resident_bytes() / 1e9


def main() -> None:
    rows = []
    for name, case in CASES.items():
        with Worker(env={"OMP_NUM_THREADS": str(joblib.cpu_count())}) as worker:
            outcome = worker.call(measure, case)
        if outcome.failure:
            raise SystemExit(outcome.failure.traceback or outcome.failure.message)
        rows.append([name, *outcome.value])
    print(tabulate(rows, ["Case", "Wall, s", "CPU, s", "Peak, GB"], "github", floatfmt=".3g"))


if __name__ == "__main__":
    main()
