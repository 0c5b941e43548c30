"""The CPU time of encoder advice in a warm process.

Usage: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/encoders_speed.py
"""

import time
import timeit

import numpy as np
import pandas as pd

from metafeatures import Dataset, EncoderSelector
from metafeatures.encoders import predict_encoder_scores
from metafeatures.encoders.advice import advise
from metafeatures.learners.cost_tree import grow_cost_tree

rng = np.random.default_rng(0)


def table(n_rows):
    """Fifteen numeric columns, and fifteen of text with from 3 to 1,000 levels."""
    X = pd.DataFrame(rng.normal(size=(n_rows, 15))).add_prefix("x")
    for n_levels in np.geomspace(3, 1000, 15).astype(int):
        X[f"c{n_levels}"] = rng.integers(n_levels, size=n_rows).astype(str)
    return X, X["x0"] > rng.normal(size=n_rows)


def report(label, call):
    print(f"{label}: {min(timeit.repeat(call, timer=time.process_time, repeat=3, number=1)):.3f} s")


if __name__ == "__main__":
    medium, large = table(10_000), table(100_000)
    report("advice, 10,000 x 30", lambda: advise(Dataset(*medium), "boosting", level="column"))
    report("advice, 100,000 x 30", lambda: advise(Dataset(*large), "boosting", level="column"))
    report("predicted scores, 10,000 x 30", lambda: predict_encoder_scores(*medium))
    report("fit_transform, 10,000 x 30", lambda: EncoderSelector().fit_transform(*medium))
    features, losses = rng.normal(size=(2000, 100)), rng.random((2000, 4))
    report("cost tree, 2,000 x 100", lambda: grow_cost_tree(features, losses, min_split=20))
