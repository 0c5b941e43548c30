"""The regret of the first learner advised, on tables that the advisor has not seen; and its speed.

Usage: python benchmarks/advice.py gate | audit [EVERY] | outside FOLDER | speed

`gate` cross-validates the measures alone on the tasks where every setting was chosen. `audit`
takes every task of the audit split, or one in EVERY. `outside` takes the folder that
`advice_outside.py` describes. Results are kept as they finish, so a stopped run resumes.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from advice_outside import (
    CACHE,
    DEFAULTS,
    OPTIONS,
    TASKS,
    lightgbm_defaults,
    outside_scores,
    outside_tables,
)
from sklearn.datasets import make_classification, make_friedman1
from tabulate import tabulate
from threadpoolctl import threadpool_limits

import metafeatures as mf
from metafeatures import advice
from metafeatures.advice.reference import advisor_of_track
from metafeatures.metadataset import TaskTable, load_track, score_tasks
from metafeatures.running import ResultStore, result_key
from metafeatures.validation.reference import load_reference

BUDGETS = {"Measures alone": 0, "Advice": 1}
CHOOSERS = ["Best fixed", "Best fixed in hindsight", DEFAULTS, *BUDGETS]
BEHIND = 0.002
CODE = result_key(
    [path.read_text("utf-8") for path in sorted(Path(*advice.__path__).rglob("*.py"))]
)


def advise(advisor, table, store):
    """For each budget: the learners in order, and the ends of their intervals."""
    known = advisor.meta.scores.shape, advisor.outputs, load_reference().version
    key = result_key(CODE, known, table.digest)
    if not store.get([key]):
        new = advisor.describe(table.X, table.y, task=advisor.meta.task)
        rankings = {name: advisor.rank(new, budget=budget) for name, budget in BUDGETS.items()}
        store.put({key: {name: ranking.to_dict() for name, ranking in rankings.items()}})
    return {name: pd.DataFrame(columns) for name, columns in store.get([key])[key].items()}


def regrets_of(known, tables, scores):
    """A row for each table, with each chooser's regret against the best of the panel."""
    advisor, panel = advisor_of_track(known), known.scores.columns
    fixed, rows = known.regrets.mean().idxmin(), {}
    with ResultStore(OPTIONS.store) as store:
        for table in tables:
            regrets = scores.loc[table.name, panel].max() - scores.loc[table.name]
            row = {"task": known.task, "family": table.family or table.name, **regrets}
            row["Best fixed"] = regrets[fixed]
            for name, ranking in advise(advisor, table, store).items():
                pick = ranking.expected_gap.idxmin()
                inside = regrets[ranking.index].between(ranking.gap_low, ranking.gap_high)
                row |= {name: regrets[pick], f"{name}: pick": pick}
                row |= {f"{name}: first": inside[pick], f"{name}: all": inside.mean()}
            rows[table.name] = row
    print(f"{known.task}: the best fixed learner on the known tasks is {fixed}.")
    regrets = pd.DataFrame.from_dict(rows, "index")
    return regrets.assign(**{"Best fixed in hindsight": regrets[regrets[panel].mean().idxmin()]})


def closed(regrets, chooser):
    """The share of the best fixed learner's regret that is saved, with a bootstrap of families."""
    sums = regrets.groupby("family")[[chooser, "Best fixed"]].sum().to_numpy()
    draws = sums[np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))].sum(axis=1)
    low, high = np.quantile(1 - draws[:, 0] / np.maximum(draws[:, 1], 1e-12), [0.025, 0.975])
    return f"{1 - sums[:, 0].sum() / sums[:, 1].sum():z.0%} ({low:z.0%} to {high:z.0%})"


def print_summary(regrets):
    """Regrets are in points: hundredths of AUC or closeness."""
    rows = []
    for task, part in [*regrets.groupby("task"), ("both", regrets)]:
        row = {"Tables": f"{task} ({len(part)})"}
        row |= {name: f"{100 * part[name].mean():.2f}" for name in CHOOSERS}
        row |= {f"Closed: {name.lower()}": closed(part, name) for name in BUDGETS}
        row["Behind the defaults"] = f"{(part['Advice'] - part[DEFAULTS] > BEHIND).mean():.0%}"
        row |= {f"Covered: {of}": f"{part[f'Advice: {of}'].mean():.0%}" for of in ("first", "all")}
        rows.append(row)
    print(tabulate(rows, "keys", "github", disable_numparse=True))


def gate():
    for track in map(load_track, TASKS):
        figures = advisor_of_track(track.subset(~track.audit)).evaluate()
        shown = ["fixed_regret", "regret", "expected", "closed", "low", "high", "coverage"]
        print(track.task, (100 * figures[shown]).round(2), sep="\n")


def audit(every=1):
    reference, parts = load_reference(), []
    for track in map(load_track, TASKS):
        families = track.families[track.audit][:: int(every)]
        tables = [TaskTable(n, *reference.table(track.task, n), f) for n, f in families.items()]
        rival = score_tasks(
            tables, track.task, learners=lightgbm_defaults(track.task), options=OPTIONS
        )
        parts.append(
            regrets_of(track.subset(~track.audit), tables, track.scores.join(rival.scores))
        )
    print_summary(pd.concat(parts, ignore_index=True))


def outside(folder):
    regrets = pd.concat(
        regrets_of(load_track(t), outside_tables(folder, t), outside_scores(folder, t).scores)
        for t in TASKS
    )
    points = (100 * regrets[CHOOSERS]).round(2)
    print(tabulate(points.join(regrets["Advice: pick"]), "keys", "github"), end="\n\n")
    print_summary(regrets)


def speed():
    """After a call on a small table, which imports the libraries and fits the meta-model."""
    for task, (X, y) in {
        "classification": make_classification(100_000, 50, n_informative=10, random_state=0),
        "regression": make_friedman1(100_000, 50, noise=1, random_state=0),
    }.items():
        numbers = pd.DataFrame(X)
        half_text = numbers.apply(lambda x: pd.qcut(x, 10).astype(str) if x.name % 2 else x)
        tables = {"first call": numbers[:300], "numbers": numbers, "half text": half_text}
        for name, table in tables.items():
            started = time.process_time()
            race = mf.recommend(table, y[: len(table)]).attrs["race"]
            seconds, rows = time.process_time() - started, race and race["training_rows"]
            print(f"{task}, {table.shape}, {name}: {seconds:.2f} CPU s; raced on {rows} rows")


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    with threadpool_limits(1):
        {"gate": gate, "audit": audit, "outside": outside, "speed": speed}[sys.argv[1]](
            *sys.argv[2:]
        )
