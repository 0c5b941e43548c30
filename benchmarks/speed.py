"""Time `extract` beside pymfe: the same measures and summaries, every row, in one run.

    python benchmarks/speed.py [--sets standard all GROUP...] [--tables NAME...]

Both run on one thread, after a warm-up, and the ratio is of CPU seconds. Each time is the best of
the repeats that fit in a second. The last column is our wall time on all cores.
"""

import argparse
import statistics
import time
import warnings

from pymfe.mfe import MFE
from tables import TABLES, Table, generated
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from timing import best_time

import metafeatures as mf

# pymfe holds several rows-by-rows matrices for these sets.
QUADRATIC_SETS = {"all", "clustering", "concept", "complexity"}
MOST_ROWS_FOR_QUADRATIC = 5_000


def compare(name: str, table: Table) -> tuple[float, float, float]:
    """Seconds for pymfe, for us on one thread, and for us on all cores."""
    X, y = table
    cells, groups = X.to_numpy(), "default" if name == "standard" else name
    outputs = mf.MFE(groups).extract_metafeature_names()

    def ours(n_jobs: int) -> None:
        mf.extract(X, y, measures=outputs, max_rows=None, n_jobs=n_jobs)

    def theirs() -> None:
        names, _ = MFE(groups, random_state=0).fit(cells, y).extract()
        assert tuple(names) == outputs

    ours(1)
    with threadpool_limits(1):
        one_thread = best_time(theirs), best_time(lambda: ours(1))
    return *one_thread, best_time(lambda: ours(-1), clock=time.perf_counter)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=["standard", "all"])
    parser.add_argument("--tables", nargs="+", default=list(TABLES), choices=TABLES)
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    X, y = generated(60, 8)
    MFE("all").fit(X.to_numpy(), y).extract()

    for name in args.sets:
        rows, ratios = [], []
        for table_name in args.tables:
            X, y = table = TABLES[table_name]()
            if name in QUADRATIC_SETS and len(X) > MOST_ROWS_FOR_QUADRATIC:
                continue
            theirs, ours, all_cores = compare(name, table)
            ratios.append(theirs / ours)
            shape = "{:,} x {}".format(*X.shape)
            rows.append([table_name, shape, theirs, ours, ratios[-1], all_cores])
        headers = [f"`{name}`", "Shape", "pymfe, s", "Ours, s", "Ratio", "All cores, s"]
        print(tabulate(rows, headers, "github", floatfmt=("", "", ".3g", ".3g", ".0f", ".3g")))
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean {mean:.0f}, least {min(ratios):.0f}.\n", flush=True)


if __name__ == "__main__":
    main()
