"""A folder of real tables through the command line, beside a pymfe loop on the same measures.

    python benchmarks/folder.py [--tables 300] [--released PYTHON]

The tables are the reference's first classification tasks of up to 1,000 rows, saved as CSV files,
without those that the reader would ask about. pymfe takes no missing cells, so they are filled in
for it. Every time is that of a whole process and its workers.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from tabulate import tabulate
from timing import cpu_seconds

from metafeatures import InputError
from metafeatures.files import read_table
from metafeatures.validation.reference import load_reference

MOST_ROWS = 1000
PYMFE_LOOP = """
import pathlib, sys, warnings, pandas as pd, threadpoolctl
from pymfe.mfe import MFE
warnings.simplefilter("ignore")
threadpoolctl.threadpool_limits(1)
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    X = pd.read_csv(path)
    y = X.pop("target").to_numpy(str)
    X = X.fillna(X.median(numeric_only=True)).astype(object).fillna("missing")
    try:
        MFE(random_state=0).fit(X.to_numpy(), y).extract()
    except Exception as error:
        print(f"pymfe failed on {path.name}: {error!r}", file=sys.stderr)
"""


def write_tables(folder: Path, count: int) -> None:
    folder.mkdir()
    tasks, n_written = iter(load_reference().tables("classification")), 0
    while n_written < count:
        task, path = next(tasks), folder / f"{n_written:04}.csv"
        if len(task.X) > MOST_ROWS:
            continue
        task.X.assign(target=task.y).to_csv(path, index=False)
        try:
            read_table(path)
            n_written += 1
        except InputError as error:  # Such as numbers with a few words among them.
            print(f"Left out {task.name}: {error}", file=sys.stderr)


def run(*command: object, python: str = sys.executable) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak resident megabytes of the main process."""
    started, before = time.perf_counter(), cpu_seconds() - time.process_time()
    process, peak = psutil.Popen([python, *map(str, command)], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    assert process.returncode == 0 or python != sys.executable  # It may refuse a few files.
    cpu = cpu_seconds() - time.process_time() - before
    return time.perf_counter() - started, cpu, peak / 1e6


def ours(folder: Path, n_jobs: int, python: str = sys.executable) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        request = ["--target", "target", "--task", "classification", "--measures", "standard"]
        output = ["--jobs", n_jobs, "--output", Path(scratch, "out.csv")]
        return run("-m", "metafeatures", "extract", folder, *request, *output, python=python)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--without-pymfe", action="store_true")
    parser.add_argument("--released", metavar="PYTHON", help="one that has an earlier version")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        once, often = Path(scratch, "once"), Path(scratch, "often")
        write_tables(once, args.tables)
        for copy in range(5):
            shutil.copytree(once, often / str(copy))
            for path in (often / str(copy)).iterdir():  # Or the store would know the content.
                path.write_text(path.read_text() + "\n" * copy)
        ours(once, 1)  # Compiles what is not compiled yet.
        rows = [
            ["One worker", *ours(once, 1)],
            ["Two workers", *ours(once, 2)],
            ["One worker, five times the files", *ours(often, 1)],
            ["Two workers, five times the files", *ours(often, 2)],
        ]
        if args.released:
            ours(once, 1, args.released)
            rows.insert(0, ["Two workers, the earlier version", *ours(once, 2, args.released)])
        if not args.without_pymfe:
            rows.insert(0, ["pymfe loop", *run("-c", PYMFE_LOOP, once)])
    headers = [f"{args.tables} tables", "Wall, s", "CPU, s", "Main process, MB"]
    print(tabulate(rows, headers, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
