"""The CPU time of `EncoderSelector` in a warm process.

Usage: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/encoders_speed.py
"""

import time
import timeit
from functools import partial

import numpy as np
import pandas as pd

from metafeatures import EncoderSelector


def table(n_rows, n_numbers, levels, n_classes, effect=1):
    """Columns of numbers, and columns of text with these numbers of levels."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_numbers))).add_prefix("x")
    y = X.to_numpy().sum(axis=1) + rng.normal(size=n_rows)
    for place, n_levels in enumerate(levels):
        codes = rng.integers(n_levels, size=n_rows)
        X[f"c{place}"] = np.array([f"level {code}" for code in range(n_levels)], object)[codes]
        y += effect * rng.normal(size=n_levels)[codes]
    return X, pd.qcut(y, n_classes, labels=False) if n_classes else y


SPREAD = np.geomspace(3, 1000, 10).astype(int)
TABLES = {
    "1,000 x 20; 10 columns of 3 to 1,000 levels": (1000, 10, SPREAD, 2),
    "100,000 x 20; 10 columns of 3 to 1,000 levels": (100_000, 10, SPREAD, 2),
    "The same, for regression": (100_000, 10, SPREAD, 0),
    "The same, with 10 classes": (100_000, 10, SPREAD, 10),
    "100,000 x 20; 10 useless columns of 1,000 levels": (100_000, 10, [1000] * 10, 0, 0),
    "100,000 x 20; all columns of 10 levels": (100_000, 0, [10] * 20, 2),
    "100,000 x 20; all columns of 1,000 levels": (100_000, 0, [1000] * 20, 2),
}


def seconds(call):
    return f"{min(timeit.repeat(call, timer=time.process_time, repeat=1, number=1)):.2f} s"


if __name__ == "__main__":
    rows = {}
    EncoderSelector().fit(*table(100, 2, [3, 4], 2))
    for name, shape in TABLES.items():
        X, y = table(*shape)
        selector = EncoderSelector()
        widest = EncoderSelector(overrides=dict.fromkeys(X.filter(like="c"), "one_hot+target"))
        rows[name] = {
            "`fit_transform`": seconds(partial(selector.fit_transform, X, y)),
            "Columns out": len(selector.get_feature_names_out()),
            "With `one_hot+target` imposed": seconds(partial(widest.fit_transform, X, y)),
        }
    print(pd.DataFrame(rows).T.to_markdown())
