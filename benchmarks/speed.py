"""Time `extract` beside pymfe: the same measures and summaries, every row, in one run.

    python benchmarks/speed.py [--sets standard all GROUP...] [--tables NAME...] [--all-cores]

Both run on one thread, after a warm-up, and the ratio is of CPU seconds. Each time is the best of
the repeats that fit in half a second. `--all-cores` compares our wall time on one thread with that
on all cores instead.
"""

import argparse
import statistics
import time
import warnings
from functools import partial

from pymfe.mfe import MFE
from tables import TABLES, Table, generated
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from timing import best_time

import metafeatures as mf

# pymfe holds several rows-by-rows matrices for these sets.
QUADRATIC_SETS = {"all", "clustering", "concept", "complexity"}
MOST_ROWS_FOR_QUADRATIC = 5_000
REPEAT_SECONDS = 0.5


def compare(name: str, table: Table, all_cores: bool) -> tuple[float, float]:
    """Seconds for pymfe and for us; or for us on one thread and on all cores."""
    X, y = table
    cells, groups = X.to_numpy(), "default" if name == "standard" else name
    outputs = mf.MFE(groups).extract_metafeature_names()

    def ours(n_jobs: int = 1) -> None:
        mf.extract(X, y, measures=outputs, max_rows=None, n_jobs=n_jobs)

    def theirs() -> None:
        names, _ = MFE(groups, random_state=0).fit(cells, y).extract()
        assert tuple(names) == outputs

    ours()
    if all_cores:
        wall_time = partial(best_time, budget=REPEAT_SECONDS, clock=time.perf_counter)
        return wall_time(ours), wall_time(lambda: ours(-1))
    with threadpool_limits(1):
        return best_time(theirs, REPEAT_SECONDS), best_time(ours, REPEAT_SECONDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", nargs="+", default=["standard", "all"])
    parser.add_argument("--tables", nargs="+", default=list(TABLES), choices=TABLES)
    parser.add_argument("--all-cores", action="store_true")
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
            before, after = compare(name, table, args.all_cores)
            ratios.append(before / after)
            rows.append([table_name, "{:,} x {}".format(*X.shape), before, after, ratios[-1]])
        sides = ["One thread, s", "All cores, s"] if args.all_cores else ["pymfe, s", "Ours, s"]
        print(tabulate(rows, [f"`{name}`", "Shape", *sides, "Ratio"], "github", floatfmt=".3g"))
        mean = statistics.geometric_mean(ratios)
        print(f"\nGeometric mean {mean:.3g}, least {min(ratios):.3g}.\n", flush=True)


if __name__ == "__main__":
    main()
