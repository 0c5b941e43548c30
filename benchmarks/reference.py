"""What the reference holds, and its `boosting` beside LightGBM's defaults on the same folds.

Usage: python benchmarks/reference.py [--tasks N]

LightGBM gets the raw table, with its own handling of categories and missing cells. N tasks of over
1,000 rows are drawn from each learner track; by default, all of them.
"""

import argparse

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier, LGBMRegressor

from metafeatures.dataset import read_labelled
from metafeatures.learners.scoring import resolve_scorer, scoring_splits
from metafeatures.validation.reference import load_reference
from metafeatures.validation.reference.selection import TASK_TYPES


def contents(meta):
    rows, values = meta.values["nr_inst"], meta.values
    return {
        "tasks": len(rows),
        "for audit": meta.audit.sum(),
        "families": meta.families.nunique(),
        "over 1,000 rows": (rows > 1000).sum(),
        "15,000 or more": (rows >= 15_000).sum(),
        "over 40 columns": (values["nr_attr"] > 40).sum(),
        "over 6 classes": (values["nr_class"] > 6).sum() if "nr_class" in values else 0,
        "best single": meta.scores.mean().idxmax(),
        "its regret": round(100 * (meta.scores.max(axis=1).mean() - meta.scores.mean().max()), 2),
    }


def lightgbm_defaults(X, y, task):
    labelled = read_labelled(X.set_axis(range(X.shape[1]), axis=1), y, task)
    X, y, scorer = labelled.frame, labelled.y, resolve_scorer(None, task)
    model = (LGBMRegressor if task == "regression" else LGBMClassifier)(n_jobs=1, verbose=-1)
    return np.mean(
        [
            scorer(model.fit(X.iloc[train], y[train]), X.iloc[test], y[test])
            for train, test in scoring_splits(labelled)
        ]
    )


def main(n_tasks):
    reference = load_reference()
    print(pd.DataFrame({name: contents(meta) for name, meta in reference.tracks.items()}))
    for task in TASK_TYPES:
        meta = reference.tracks[task]
        ours = meta.scores.loc[meta.values["nr_inst"] > 1000, "boosting"]
        ours = ours.sample(min(n_tasks or len(ours), len(ours)), random_state=0)
        theirs = [lightgbm_defaults(*reference.table(task, name), task) for name in ours.index]
        lead = 100 * (ours - theirs)
        print(
            f"{task}: on {len(lead)} tasks, boosting leads by {lead.mean():.2f} ± {lead.sem():.2f}"
            f" points (median {lead.median():.2f}), and wins {(lead > 0).sum()}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int)
    main(parser.parse_args().tasks)
