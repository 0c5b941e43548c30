"""What the curated set is worth on the audit split, beside all measures and no measures.

Usage: python benchmarks/gate_audit.py [--settings]

With --settings it leaves the audit split alone, and compares the gate's settings by grouped
cross-validation on the other tasks. The stream is then replayed inside each fold.
"""

import argparse
import itertools
import time

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

import metafeatures as mf
from metafeatures.catalogue import measure_entries
from metafeatures.validation import Investing
from metafeatures.validation.reference import load_reference
from metafeatures.validation.selection.stream import run_stream
from metafeatures.validation.trials.founding import FIRST_SUMMARIES, founding_order
from metafeatures.validation.trials.judge import to_blocks
from metafeatures.validation.trials.ledger import Ledger
from metafeatures.validation.trials.tracks import (
    advantages,
    gate_tracks,
    stored_values,
    track_targets,
)

N_FOLDS = 5
DIRECTIONS = (2, 3, 5, None)
PRUNE_ABOVE = (0.1, 0.5, None)


def held_out(meta, held, measures, n_trees):
    """For each held task: the meta-model's squared error, the mean's, and the pick's regret."""
    scores, targets = meta.scores.to_numpy(), advantages(meta.scores)
    columns = [
        column
        for name in measures
        for column in stored_values({"": meta}, name, FIRST_SUMMARIES).get("", {}).values()
    ]
    guess = np.tile(targets[~held].mean(axis=0), (held.sum(), 1))
    predicted, picks = guess, scores[~held].mean(axis=0).argmax()
    if columns:
        X = pd.DataFrame(np.column_stack(columns)).rank(pct=True).fillna(-0.5).to_numpy()
        forest = ExtraTreesRegressor(n_trees, min_samples_leaf=3, max_features=0.33, random_state=0)
        # The scores ride along at a scale too small to steer a split.
        both = np.hstack([targets, 1e-4 * scores])
        predicted, expected = np.hsplit(forest.fit(X[~held], both[~held]).predict(X[held]), 2)
        picks = expected.argmax(axis=1)
    return pd.DataFrame(
        {
            "error": np.square(targets[held] - predicted).sum(axis=1),
            "total": np.square(targets[held] - guess).sum(axis=1),
            "regret": 100 * (scores[held].max(axis=1) - scores[held][np.arange(held.sum()), picks]),
        }
    )


def figures(results):
    return {
        "R2": 1 - results["error"].sum() / results["total"].sum(),
        "regret": results["regret"].mean(),
        "±": results["regret"].sem(),
    }


def compare_settings(reference):
    tracks = gate_tracks(reference)
    order = founding_order(tracks)
    families = sorted({family for meta in tracks.values() for family in meta.families})
    fold_of = dict(
        zip(families, np.random.default_rng(0).permutation(len(families)) % N_FOLDS, strict=True)
    )
    results, sizes = {}, {}
    for fold in range(N_FOLDS):
        held = {t: meta.families.map(fold_of).to_numpy() == fold for t, meta in tracks.items()}
        training = {track: meta.subset(~held[track]) for track, meta in tracks.items()}
        targets = {directions: track_targets(training, directions) for directions in DIRECTIONS}
        candidates = [
            (
                name,
                to_blocks(stored_values(training, name, FIRST_SUMMARIES), targets[DIRECTIONS[0]]),
            )
            for name in order
        ]
        sets = {"best single learner": [], "all": list(order)}
        for directions, above in itertools.product(DIRECTIONS, PRUNE_ABOVE):
            stream = run_stream(candidates, targets[directions], Investing(), above, order)
            sets[f"directions={directions}, prune_above={above}"] = stream.accepted
        for label, measures in sets.items():
            sizes.setdefault(label, []).append(len(measures))
            for track, meta in tracks.items():
                folds = results.setdefault(track, {}).setdefault(label, [])
                folds.append(held_out(meta, held[track], measures, n_trees=100))
    table = {"": pd.DataFrame({"measures": pd.DataFrame(sizes).mean()})} | {
        track: pd.DataFrame({label: figures(pd.concat(folds)) for label, folds in sets.items()}).T
        for track, sets in results.items()
    }
    print(pd.concat(table, axis=1).round(3).to_string())


def extraction_seconds(tables, measures):
    for X, y, task in tables[:: len(tables) // 10]:  # Imports and compilation are not the cost.
        mf.extract(X, y, task=task, measures=measures, n_jobs=1)
    started = time.process_time()
    for X, y, task in tables:
        mf.extract(X, y, task=task, measures=measures, n_jobs=1)
    return (time.process_time() - started) / len(tables)


def audit(reference):
    everything = list(measure_entries())
    sets = {"best single learner": [], "curated": Ledger().names("measure"), "all": everything}
    tables = []
    for track, meta in reference.tracks.items():
        held = meta.audit.to_numpy()
        rows = {label: figures(held_out(meta, held, names, 500)) for label, names in sets.items()}
        print(f"{track}: trained on {(~held).sum()} tasks, audited on {held.sum()}")
        print(pd.DataFrame(rows).T.round(3).to_string())
        print(f"curated keeps {rows['curated']['R2'] / rows['all']['R2']:.1%} of the R2\n")
        tables += [(*reference.table(track, name), meta.task) for name in meta.tasks.index[held]]
    curated, whole = (extraction_seconds(tables, sets[label]) for label in ("curated", "all"))
    n_curated = len(sets["curated"])
    print(f"{n_curated} of {len(everything)} measures ({n_curated / len(everything):.0%})")
    print(f"{curated * 1e3:.1f} ms against {whole * 1e3:.1f} ms: {whole / curated:.1f} x cheaper")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--settings", action="store_true")
    (compare_settings if parser.parse_args().settings else audit)(load_reference())
