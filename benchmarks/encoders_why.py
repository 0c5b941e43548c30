"""Why the encoder rules hold: generated tables in which one property changes at a time.

Usage: OMP_NUM_THREADS=1 python benchmarks/encoders_why.py

Each table has 800 training rows, two categorical columns and two numeric ones. A cell is the AUC of
an encoder less that of target encoding, in points, on 4,000 new rows, over 12 tables.
"""

import numpy as np
import pandas as pd

from metafeatures import Dataset
from metafeatures.encoders.folds import EncodedFold
from metafeatures.encoders.learning import mean_interval
from metafeatures.encoders.names import BOTH, KINDS
from metafeatures.encoders.stand_ins import stand_ins

N_TRAIN, N_TEST, N_TABLES = 800, 4000, 12
# Levels, the spread of their effects, and the strength of the interaction.
CASES = {
    "4 levels, weak effects": (4, 1.0, 0.0),
    "4 levels, interaction only": (4, 0.0, 1.5),
    "16 levels, interaction only": (16, 0.0, 1.5),
    "64 levels, strong effects": (64, 3.0, 0.0),
    "200 levels, weak effects": (200, 1.0, 0.0),
    "200 levels, strong effects": (200, 3.0, 0.0),
}
RIVALS = ("one_hot", BOTH, "ordinal")


def generate(n_levels, effect, interaction, rng):
    """Levels shift the log odds by `effect`, and set the slope of a number by `interaction`."""
    n_rows = N_TRAIN + N_TEST
    codes, numbers = rng.integers(n_levels, size=(2, n_rows)), rng.normal(size=(n_rows, 2))
    shifts = rng.normal(size=(2, n_levels))
    slopes = rng.permutation(np.resize([-1, 1], n_levels))
    odds = numbers[:, 0] + effect * (shifts[0, codes[0]] + shifts[1, codes[1]])
    odds += interaction * slopes[codes[0]] * numbers[:, 1]
    X = pd.DataFrame(numbers).assign(a=pd.Categorical(codes[0]), b=pd.Categorical(codes[1]))
    return Dataset(X, odds > rng.logistic(size=n_rows), keep_order=True)


def areas(case, seed):
    """Encoders x kinds of learner."""
    data, rows = generate(*CASES[case], np.random.default_rng(seed)), np.arange(N_TRAIN + N_TEST)
    fold, learners = EncodedFold(data, rows, *np.split(rows, [N_TRAIN])), stand_ins(data.task, 0)
    return [
        [fold.scores({"a": encoder, "b": encoder}, learners[kind])["auc"] for kind in KINDS]
        for encoder in ("target", *RIVALS)
    ]


def leads(case):
    points = 100 * np.array([areas(case, seed) for seed in range(N_TABLES)])
    for place, encoder in enumerate(RIVALS, 1):
        by_kind = (points[:, place] - points[:, 0]).T
        intervals = (mean_interval(each, np.arange(N_TABLES)) for each in by_kind)
        yield encoder, case, *("{:+.1f} ({:+.1f} to {:+.1f})".format(*each) for each in intervals)


if __name__ == "__main__":
    rows = sorted((row for case in CASES for row in leads(case)), key=lambda row: row[0])
    print(pd.DataFrame(rows, columns=["encoder", "table", *KINDS]).to_markdown(index=False))
