"""What the curated set is worth on the audit split, beside `curated-1` and all measures.

Usage: python benchmarks/gate_audit.py [--sealed]

With --sealed it leaves the audit split alone: it trains on the open families, and scores the
sealed ones.
"""

import argparse

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from metafeatures.extraction.plan import make_plan
from metafeatures.validation.reference import load_reference
from metafeatures.validation.trials.tracks import advantages, gate_tracks, sealed_tasks

N_TREES = 300
SETS = ("curated-1", "curated", "all")


def figures(meta, held, outputs):
    """The meta-model's R2 on the held tasks, and its picks' regret with the standard error."""
    scores, targets = meta.scores.to_numpy(), advantages(meta.scores)
    predicted = guess = targets[~held].mean(axis=0)
    picks = scores[~held].mean(axis=0).argmax()
    if outputs:
        X = meta.values.filter(outputs).rank(pct=True).fillna(-0.5).to_numpy()
        forest = ExtraTreesRegressor(N_TREES, min_samples_leaf=3, max_features=0.33, random_state=0)
        # The scores ride along at a scale too small to steer a split.
        both = np.hstack([targets, 1e-4 * scores])
        predicted, expected = np.hsplit(forest.fit(X[~held], both[~held]).predict(X[held]), 2)
        picks = expected.argmax(axis=1)
    regret = pd.Series(
        100 * (scores[held].max(axis=1) - scores[held][np.arange(held.sum()), picks])
    )
    explained = (
        1 - np.square(targets[held] - predicted).sum() / np.square(targets[held] - guess).sum()
    )
    return {"R2": explained, "regret": regret.mean(), "±": regret.sem()}


def main(sealed):
    reference = load_reference()
    sets = {"best single learner": []} | {name: make_plan(name).names for name in SETS}
    for track, meta in (gate_tracks(reference) if sealed else reference.tracks).items():
        held = sealed_tasks(meta) if sealed else meta.audit.to_numpy()
        table = pd.DataFrame({label: figures(meta, held, names) for label, names in sets.items()}).T
        print(f"{track}: trained on {(~held).sum()} tasks, scored on {held.sum()}")
        print(table.round(3).to_string())
        ratios = table.loc["curated", "R2"] / table["R2"]
        print(f"curated has {ratios['curated-1']:.2f} times the R2 of curated-1,", end=" ")
        print(f"and {ratios['all']:.0%} of that of all measures\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sealed", action="store_true")
    main(parser.parse_args().sealed)
