"""Time and peak memory on large tables, each case in a fresh process (Linux only).

python benchmarks/large.py
"""

import re
import time
from pathlib import Path

import joblib
from tables import generated
from tabulate import tabulate

import metafeatures as mf
from metafeatures.running import Worker

CASES = {
    "Exact `all`, 20,000 x 20": (20_000, {"measures": "all", "max_rows": None}),
    "The default call, 1,000,000 x 20": (1_000_000, {}),
    "`standard`, 1,000,000 x 20": (1_000_000, {"measures": "standard"}),
}


def measure(case: tuple) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and the process's peak resident gigabytes, the table included."""
    table, request = case
    mf.extract(*mf.load_example(), **request)
    wall, cpu = time.perf_counter(), time.process_time()
    mf.extract(*table, **request)
    peak = (
        int(re.search(r"VmHWM:\s+(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024 / 1e9
    )
    return time.perf_counter() - wall, time.process_time() - cpu, peak


def main() -> None:
    rows = []
    for name, (n_rows, request) in CASES.items():
        with Worker(env={"OMP_NUM_THREADS": str(joblib.cpu_count())}) as worker:
            outcome = worker.call(measure, (generated(n_rows, 20), request))
        if outcome.failure:
            raise SystemExit(outcome.failure.traceback or outcome.failure.message)
        rows.append([name, *outcome.value])
    print(tabulate(rows, ["Case", "Wall, s", "CPU, s", "Peak, GB"], "github", floatfmt=".3g"))


if __name__ == "__main__":
    main()
