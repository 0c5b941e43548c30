"""The CPU time of the default `extract` on one thread, and of each measure alone.

Usage: python benchmarks/default_call.py [--each MEASURES]
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from timing import best_time

import metafeatures as mf
from metafeatures.extraction.plan import make_plan

SHAPES = ((1000, 20), (100_000, 20))


def tables():
    for n_rows, n_columns in SHAPES:
        rng = np.random.default_rng(0)
        X = rng.normal(size=(n_rows, n_columns))
        y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + X[:, 3:8].sum(axis=1) / 2
        y += rng.normal(size=n_rows) / 2
        yield f"{n_rows:,} x {n_columns}, 2 classes", X, y > 0
        yield f"{n_rows:,} x {n_columns}, regression", X, y


def milliseconds(X, y, measures, budget):
    call = partial(mf.extract, X, y, measures=measures, n_jobs=1)
    mf.extract(X[:500], y[:500], measures=measures, n_jobs=1)  # Compiling is not the cost.
    return 1000 * best_time(call, budget)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", metavar="MEASURES", help="such as curated")
    each = parser.parse_args().each
    budgets = {"curated": 1.0} | dict.fromkeys(
        make_plan(each.split(",")).steps if each else (), 0.02
    )
    times = {
        label: {name: milliseconds(X, y, name, budget) for name, budget in budgets.items()}
        for label, X, y in tables()
    }
    print(pd.DataFrame(times).round(1).to_string())
