"""How well `Advisor.from_results` does on ASlib scenarios and on generated results.

Usage: python benchmarks/study.py aslib FOLDER | importance [RUNS] | scale

FOLDER holds a folder for each scenario, as at https://github.com/coseal/aslib_data.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor
from tabulate import tabulate
from threadpoolctl import threadpool_limits

import metafeatures as mf


def forest_regret(meta, folds):
    """A random forest that predicts every algorithm's score from the features' ranks."""
    X, scores = meta.values.rank(pct=True).fillna(0.5).to_numpy(), meta.scores.to_numpy()
    picks = np.empty(len(X), int)
    for test in (folds == fold for fold in np.unique(folds)):
        forest = RandomForestRegressor(max_features=1 / 3, random_state=0)
        predicted = forest.fit(X[~test], scores[~test]).predict(X[test])
        picks[test] = (predicted if meta.minimize else -predicted).argmin(axis=1)
    return meta.regrets.to_numpy()[np.arange(len(X)), picks].mean()


def aslib(folder):
    rows = []
    for scenario in sorted(Path(folder).glob("*/description.txt")):
        advisor = mf.Advisor.from_results(scenario.parent)
        first = advisor.evaluate().loc[1]
        forest = forest_regret(advisor.meta, advisor.held_out().fold.to_numpy())
        rows.append(
            {
                "Scenario": scenario.parent.name,
                "Advisor": f"{first.closed:.1%} ({first.low:.0%} to {first.high:.0%})",
                "Random forest": f"{1 - forest / first.fixed_regret:.1%}",
                "Advisor, from the best in hindsight": (
                    f"{1 - first.regret / advisor.meta.regrets.mean().min():.1%}"
                ),
            }
        )
    print(tabulate(rows, "keys", "github"))


def generated(rng, n_datasets, n_algorithms, n_measures, effect):
    """Measures 0, 1 and 2 each move one algorithm: by a slope, a step and a bend of equal size."""
    X = rng.normal(size=(n_datasets, n_measures))
    scores = rng.normal(size=(n_datasets, n_algorithms)) + 3 * rng.normal(size=(n_datasets, 1))
    shapes = np.column_stack([X[:, 0], X[:, 1] > 0, np.abs(X[:, 2])])
    scores[:, :3] += effect * shapes / shapes.std(axis=0)
    return mf.Advisor.from_results(pd.DataFrame(scores), features=pd.DataFrame(X))


def importance(n_runs=100):
    rng = np.random.default_rng(0)
    for effect in (1, 0.7, 0):
        runs = [generated(rng, 100, 6, 100, effect).importance() for _ in range(int(n_runs))]
        planted = {"0", "1", "2"} if effect else set()
        found = np.mean([planted <= set(run.index[:5]) for run in runs])
        false = np.mean([bool(set(run.index[run.accepted]) - planted) for run in runs])
        top = f"all three in the first five in {found:.0%} of runs, " if effect else ""
        print(f"Effects of {effect} times the noise: {top}a false claim in {false:.0%}", flush=True)


def scale():
    started = time.process_time()
    advisor = generated(np.random.default_rng(0), 10_000, 50, 200, 2)
    closed = advisor.evaluate().closed[1]
    advisor.recommend(features=np.zeros(200))
    seconds, peak = time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF)
    print(f"10,000 x 50 x 200: {seconds:.0f} CPU s, {peak.ru_maxrss / 2**20:.2f} GB, {closed:.0%}")


if __name__ == "__main__":
    with threadpool_limits(1):
        {"aslib": aslib, "importance": importance, "scale": scale}[sys.argv[1]](*sys.argv[2:])
