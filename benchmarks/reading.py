"""CPU time and peak memory of `read_table`, from 150 to 1,000,000 rows, beside pandas.

    python benchmarks/reading.py [ROWS ...]

Each table has eight columns of floats, one of whole numbers, and a class. Each reading runs in a
fresh process; memory is the growth of its peak resident size (Linux).
"""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
from timing import resident_bytes

from metafeatures.files import read_table

SIZES = (150, 100_000, 1_000_000)
BLOCK_ROWS = 10_000
# pandas is told all that `read_table` has to find out.
PANDAS_OPTIONS = {
    "plain.csv": {},
    "german.csv": {"sep": ";", "decimal": ",", "encoding": "cp1252", "skiprows": 2},
    "dense.arff": {"header": None, "skiprows": 12},
}


def write_files(folder: Path, n_rows: int) -> list[Path]:
    """One table as plain CSV, as a German spreadsheet saves it, and as ARFF."""
    rng = np.random.default_rng(0)
    size = min(n_rows, BLOCK_ROWS)
    frame = pd.DataFrame(rng.normal(size=(size, 8)).round(5)).add_prefix("x")
    frame["count"] = rng.integers(1000, size=size)
    frame["kind"] = rng.choice(["low", "mid", "high"], size)
    rows = frame.to_csv(index=False, header=False) * (n_rows // size)
    plain = ",".join(frame.columns) + "\n" + rows
    attributes = "".join(f"@attribute {name} numeric\n" for name in frame.columns[:-1])
    texts = {
        "plain.csv": plain,
        "german.csv": "Übersicht\n\n" + plain.replace(",", ";").replace(".", ","),
        "dense.arff": f"@relation r\n{attributes}@attribute kind {{low,mid,high}}\n@data\n{rows}",
    }
    for name, text in texts.items():
        newline = "\r\n" if name == "german.csv" else "\n"
        (folder / name).write_text(text, "cp1252", newline=newline)
    return [folder / name for name in texts]


def measure(path: Path, repeats: int) -> tuple[float, float, float]:
    """The least CPU seconds of our reading and of pandas', and the megabytes of our first."""
    before = resident_bytes("VmRSS")
    read_table(path)
    peak = (resident_bytes() - before) / 1e6
    readers = (lambda: read_table(path), lambda: pd.read_csv(path, **PANDAS_OPTIONS[path.name]))
    seconds = [
        [timeit(reader, timer=time.process_time, number=1) for reader in readers]
        for _ in range(repeats)
    ]
    ours, theirs = np.min(seconds, axis=0)
    return ours, theirs, peak


def main(sizes: list[int]) -> None:
    print("| File | Rows | File MB | CPU ms | Times pandas | Peak MB |\n|---|" + "--:|" * 5)
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        for n_rows in sizes:
            for path in write_files(Path(folder), n_rows):
                with ProcessPoolExecutor(1, context) as pool:
                    repeats = 30 if n_rows <= BLOCK_ROWS else 5 if n_rows < SIZES[-1] else 1
                    seconds, pandas, peak = pool.submit(measure, path, repeats).result()
                size = path.stat().st_size / 1e6
                print(
                    f"| {path.name} | {n_rows:,} | {size:.2f} | {seconds * 1e3:,.1f} "
                    f"| {seconds / pandas:.1f} | {peak:.0f} |"
                )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or list(SIZES))
