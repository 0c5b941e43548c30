"""Why the encoder rules hold: generated tables in which one property changes at a time.

Usage: OMP_NUM_THREADS=1 python benchmarks/encoders_why.py

Each table has 800 training rows, two categorical columns and two numeric ones. A cell is the AUC of
an encoder less that of target encoding, in points, on 4,000 new rows, over 12 tables.
"""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from metafeatures.encoders.codebooks import fit_codebook
from metafeatures.encoders.learning import mean_interval
from metafeatures.encoders.names import FAMILIES
from metafeatures.validation.reference.encoders.learners import track_learners

N_TRAIN, N_TEST, N_TABLES = 800, 4000, 12
# Levels, the spread of their effects, and the strength of the interaction.
CASES = {
    "4 levels, no effect": (4, 0.0, 0.0),
    "4 levels, weak effects": (4, 1.0, 0.0),
    "4 levels, interaction only": (4, 0.0, 1.5),
    "16 levels, weak effects": (16, 1.0, 0.0),
    "16 levels, interaction only": (16, 0.0, 1.5),
    "64 levels, weak effects": (64, 1.0, 0.0),
    "64 levels, strong effects": (64, 3.0, 0.0),
    "200 levels, weak effects": (200, 1.0, 0.0),
    "200 levels, strong effects": (200, 3.0, 0.0),
}
RIVALS = {"one_hot": list(CASES), "ordinal": list(CASES)[:3], "catboost": list(CASES)[:3]}


def generate(n_levels, effect, interaction, rng):
    """Levels shift the log odds by `effect`, and set the slope of a number by `interaction`."""
    n_rows = N_TRAIN + N_TEST
    codes, numbers = rng.integers(n_levels, size=(2, n_rows)), rng.normal(size=(n_rows, 2))
    shifts = rng.normal(size=(2, n_levels))
    slopes = rng.permutation(np.resize([-1, 1], n_levels))
    odds = numbers[:, 0] + effect * (shifts[0, codes[0]] + shifts[1, codes[1]])
    odds += interaction * slopes[codes[0]] * numbers[:, 1]
    return codes, numbers, (odds > rng.logistic(size=n_rows)).astype(int)


def areas(encoder, codes, numbers, y):
    known, new = [numbers[:N_TRAIN]], [numbers[N_TRAIN:]]
    for column in codes:
        codebook, training = fit_codebook(encoder, column[:N_TRAIN], y[:N_TRAIN])
        known.append(training)
        new.append(codebook.encode(column[N_TRAIN:]))
    models = (track_learners()[name].fit(np.hstack(known), y[:N_TRAIN]) for name in FAMILIES)
    responses = (model.predict_proba(np.hstack(new))[:, 1] for model in models)
    return np.array([roc_auc_score(y[N_TRAIN:], response) for response in responses])


def leads(encoder, case):
    tables = [generate(*CASES[case], np.random.default_rng(seed)) for seed in range(N_TABLES)]
    points = 100 * np.array([areas(encoder, *t) - areas("target", *t) for t in tables])
    intervals = (mean_interval(column, np.arange(N_TABLES)) for column in points.T)
    return ["{:+.1f} ({:+.1f} to {:+.1f})".format(*interval) for interval in intervals]


if __name__ == "__main__":
    rows = [(name, case, *leads(name, case)) for name, cases in RIVALS.items() for case in cases]
    print(pd.DataFrame(rows, columns=["encoder", "table", *FAMILIES]).to_markdown(index=False))
