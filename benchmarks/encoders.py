"""How good the default encoder advice is, on rows and on families of tables that it never saw.

Usage: OMP_NUM_THREADS=1 python benchmarks/encoders.py [--audit] [--jobs N]

The rules are learned without a table's family. The advice, trial and all, sees only the training
rows of the track's first fold; the track says how its choice scored on that fold's test rows.
The trials take about 5 CPU minutes, and are stored. `--audit` scores the audit split instead.
"""

import argparse
import inspect
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from metafeatures import Dataset
from metafeatures.encoders import advice, trial
from metafeatures.encoders.evidence import Evidence, learner_scores
from metafeatures.encoders.learning import learn_rules, mean_interval, rule_examples
from metafeatures.encoders.names import ADVISED, BOTH, KINDS, LEARNERS, TRACK, TWO_LEVELS
from metafeatures.encoders.predictor import ScorePredictor, training_data
from metafeatures.metadataset import BuildOptions
from metafeatures.metadataset.tasks import compute_parts
from metafeatures.validation.reference import load_reference
from metafeatures.validation.reference.encoders import scoring
from metafeatures.validation.reference.reference import cache_folder

METRICS = {"classification": "auc", "regression": "closeness"}
SINGLES = [encoder for encoder in ADVISED if encoder != BOTH]
N_GROUPS, FEW_LEVELS = 5, 10
DEFAULT, RULES = "default: rules, then trial", "rules alone"


def held_out_rules(evidence, groups):
    """By group of families, learner and metric: the rules learned from the other groups."""
    rules = {}
    for learner in LEARNERS:
        for metric in METRICS.values():
            examples = rule_examples(evidence.examples(learner, metric), "dataset")
            for group in set(groups):
                others = groups.reindex(examples.features.index).to_numpy() != group
                rules[group, learner, metric] = learn_rules(examples.take(others))
    return rules


def training_rows(table):
    """The training rows of a task's first fold, as `EncoderSelector` reads them."""
    whole = scoring.as_dataset(table)
    rows = whole.row_numbers[scoring.outer_splits(whole)[0][0]]
    return Dataset(table.X.iloc[rows], table.y.iloc[rows], task=table.task, n_jobs=1)


def advise_on_training_rows(rules, groups, request):
    """For each learner, the rules' encoder and the one that the trial then chose."""
    table, found = request.table, []
    data = training_rows(table)
    for learner in LEARNERS:
        own = rules[groups[table.name], learner, METRICS[table.task]]
        given = advice.advise(data, learner, find_rules=lambda *_, own=own: own)
        chosen = given.columns["encoder"][given.columns["why"].str.startswith("rule")]
        # A third level may occur only in the test rows, and then there is nothing to choose.
        first = given.fired[0].encoder if given.fired else TWO_LEVELS
        found.append([0, learner, first, next(iter(chosen), first)])
    return {"all": found}


def choices(reference, evidence, groups, jobs):
    rules = held_out_rules(evidence, groups)
    tables = [table for table in reference.tables(TRACK) if table.name in groups]
    conditions = [each.to_frame().to_json() for each in rules.values()]
    version = [conditions, inspect.getsource(advice), inspect.getsource(trial)]
    results, failures = compute_parts(
        partial(advise_on_training_rows, rules, groups),
        tables,
        {"all": version},
        BuildOptions(cache_folder() / "encoder-trials.sqlite", jobs),
        "encoder trials",
    )
    if failures:
        raise RuntimeError(f"{failures[0]}\n{failures[0].failure.traceback}")
    rows = [[task, *row] for task, parts in results.items() for row in parts["all"]]
    columns = ["task", "fold", "learner", RULES, DEFAULT]
    return pd.DataFrame(rows, columns=columns).set_index(["learner", "task", "fold"]).sort_index()


class Comparison:
    """Each method's regret on each task, in points below the task's best encoder."""

    def __init__(self, evidence, groups, families, chosen):
        self.evidence, self.groups, self.chosen = evidence, groups, chosen
        self.families = pd.Series(pd.factorize(families[groups.index])[0], groups.index)
        self.profiles = evidence.profiles.loc[groups.index]
        self.regrets = cache(self._regrets)

    def _regrets(self, learner, advised_for=None):
        by_fold = 100 * pd.concat(
            learner_scores(self.evidence.fold_scores, learner, m) for m in METRICS.values()
        )
        means = by_fold.groupby("task").mean()
        regrets = means.rsub(means[list(ADVISED)].max(axis=1), axis=0).loc[self.groups.index]
        single = self._best(means, SINGLES)
        regrets["best single encoder"] = picked(regrets, single)
        regrets["best fixed choice"] = picked(regrets, self._best(means, list(ADVISED)))
        chosen = self.chosen.loc[advised_for or learner]
        tested, tasks = by_fold.loc[chosen.index], chosen.index.get_level_values("task")
        for method in (RULES, DEFAULT):
            gains = picked(tested, chosen[method]) - picked(tested, single[tasks])
            regrets[method] = regrets["best single encoder"] - gains.groupby("task").mean()
        # Paired on the same folds, which a difference of two regrets above is not.
        for rival in ("one_hot", BOTH):
            leads = picked(tested, chosen[DEFAULT]) - tested[rival]
            regrets[f"lead over {rival}"] = leads.groupby("task").mean()
        return regrets

    def _best(self, means, encoders):
        """For each task, the best of the encoders on the other groups' tasks of its type."""
        known = means.loc[self.evidence.families.index, encoders]
        types, groups = known.index.str.partition("@"), self.groups.reindex(known.index)
        return pd.Series(
            {
                task: known[(groups != group) & (types.get_level_values(2) == task_type(task))]
                .mean()
                .idxmax()
                for task, group in self.groups.items()
            }
        )

    def share_closed(self, learner, method, rows, advised_for=None):
        """The mean of gain / regret, weighted by the regret, is the ratio of their sums."""
        regrets = self.regrets(learner, advised_for)[rows]
        before = regrets["best single encoder"].to_numpy() + 1e-9
        shares = 100 * (1 - regrets[method].to_numpy() / before)
        return "{:.0f}% ({:.0f} to {:.0f})".format(
            *mean_interval(shares, self.families[rows].to_numpy(), before)
        )

    def lead(self, learner, rival, rows):
        leads = self.regrets(learner)[f"lead over {rival}"][rows].to_numpy()
        interval = mean_interval(leads, self.families[rows].to_numpy())
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(*interval)


def task_type(task):
    return task.partition("@")[2]


def picked(scores, encoders):
    places = scores.columns.get_indexer(encoders)
    return pd.Series(scores.to_numpy()[np.arange(len(scores)), places], scores.index)


def show(title, rows, cell, columns=(*KINDS, "any")):
    table = pd.DataFrame({column: {row: cell(row, column) for row in rows} for column in columns})
    print(f"\n## {title}\n\n{table.to_markdown(disable_numparse=True)}")


def report(found):
    profiles = found.profiles
    types = profiles.index.map(task_type)
    subsets = {
        "all": types != "",
        **{task: types == task for task in METRICS},
        "up to 1,000 rows": profiles["nr_inst"] <= 1000,
        "over 1,000 rows": profiles["nr_inst"] > 1000,
        f"up to {FEW_LEVELS} levels": profiles["cardinality.max"] <= FEW_LEVELS,
    }
    subsets = {f"{name} ({rows.sum()})": np.asarray(rows) for name, rows in subsets.items()}
    every = next(iter(subsets.values()))
    learned = ["best fixed choice", RULES, DEFAULT]
    show(
        "Mean regret, in points",
        ["one_hot", "target", scoring.FORTY_LEVELS, BOTH, "best single encoder", *learned],
        lambda method, learner: f"{found.regrets(learner)[method].mean():.2f}",
    )
    show(
        "Share of the best single encoder's regret that is closed",
        learned,
        lambda method, learner: found.share_closed(learner, method, every),
    )
    show(
        "The same for the default, by tasks",
        subsets,
        lambda name, learner: found.share_closed(learner, DEFAULT, subsets[name]),
    )
    for rival in ("one_hot", BOTH):
        show(
            f"The default's lead over `{rival}`, in points",
            subsets,
            lambda name, learner, rival=rival: found.lead(learner, rival, subsets[name]),
        )
    show(
        "Share closed for the column's learner by the default advice for the row's",
        LEARNERS,
        lambda advised_for, learner: found.share_closed(learner, DEFAULT, every, advised_for),
        KINDS,
    )


def predictor_fit(evidence):
    features, actual = training_data(evidence, "auc")
    predicted = np.zeros_like(actual)
    for train, test in GroupKFold(N_GROUPS).split(actual, groups=evidence.families[features.index]):
        model = ScorePredictor(features.iloc[train], actual[train])
        predicted[test] = model.predict(features.iloc[test])
    leads = [each - each.mean(axis=2, keepdims=True) for each in (actual, predicted)]
    print("\n## Predicted AUC\n")
    for name, (truth, guess) in {"Scores": (actual, predicted), "Leads": leads}.items():
        explained = 1 - ((truth - guess) ** 2).mean() / truth.var(axis=0).mean()
        print(f"- {name}: R² {explained:.2f}, mean error {100 * abs(truth - guess).mean():.1f}")


def compare(audit, jobs):
    reference = load_reference()
    track = reference.tracks[TRACK]
    evidence, families = Evidence.load(reference.folder / TRACK, track), track.families
    families = families[track.audit == audit]
    groups = pd.Series(
        pd.factorize(families, sort=True)[0] % N_GROUPS * (not audit), families.index
    )
    return Comparison(evidence, groups, families, choices(reference, evidence, groups, jobs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--audit", action="store_true")
    parser.add_argument("--jobs", type=int, default=-1)
    args = parser.parse_args()
    comparison = compare(args.audit, args.jobs)
    print(f"{len(comparison.groups)} tasks of {comparison.families.nunique()} families.")
    report(comparison)
    if not args.audit:
        predictor_fit(comparison.evidence)
