"""The gate's CPU time: a stream and a large test.

Usage: OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 python benchmarks/gate_speed.py
"""

import os
import resource
from contextlib import contextmanager

import numpy as np

from metafeatures.validation import added_value, stream_select

rng = np.random.default_rng(0)


@contextmanager
def timed(label):
    before = os.times()
    yield
    spent = np.subtract(os.times(), before)
    print(f"{label}: {spent[:4].sum():.1f} s of CPU, {spent[4]:.1f} s of wall time")


def main():
    blocks = rng.normal(size=(300, 3000, 6))
    y = blocks[::8, :, 0].sum(axis=0) + rng.normal(size=3000)
    with timed("stream_select, 300 six-column candidates (38 real), 3,000 rows"):
        stream_select({f"c{index}": block for index, block in enumerate(blocks)}, y)

    accepted = rng.normal(size=(1_000_000, 50))
    y = accepted.sum(axis=1) + rng.normal(size=len(accepted))
    with timed("added_value, 50 accepted columns, 1,000,000 rows"):
        added_value(rng.normal(size=len(y)), accepted, y)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    main()
