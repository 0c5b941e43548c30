"""How good encoder advice is on source families that it never saw.

Usage: OMP_NUM_THREADS=1 python benchmarks/encoders.py [--jobs N] [--skip-columns]

Each family of tables is held out in turn, also from the choice of the best single encoder. The
column rules' pipelines are assembled and cross-validated, which takes some CPU minutes once.
"""

import argparse
from functools import cache

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from metafeatures import Dataset
from metafeatures.encoders.evidence import KEYS, WHOLE_TABLE, shipped_evidence
from metafeatures.encoders.learning import best_depth, grow, mean_interval, rule_examples, shortlist
from metafeatures.encoders.names import ADVISED, CONTROLS, FAMILIES, LEARNERS
from metafeatures.encoders.predictor import ScorePredictor, training_data
from metafeatures.encoders.profiles import profile
from metafeatures.metadataset import BuildOptions
from metafeatures.running import result_key
from metafeatures.validation.reference import load_reference
from metafeatures.validation.reference.encoders.build import by_repeat
from metafeatures.validation.reference.encoders.design import FORTY_LEVELS, run_plans
from metafeatures.validation.reference.encoders.trials import Trial
from metafeatures.validation.reference.reference import cache_folder

EVIDENCE = shipped_evidence()
TABLES = EVIDENCE.table_profiles
TASKS = TABLES.index.get_level_values("task")
SOURCES = pd.factorize(TABLES["family"], sort=True)[0]
SETTINGS = [*((family, "auc") for family in FAMILIES), ("forest", "balanced_accuracy")]
ALL_SETTINGS = [
    *((learner, "auc") for learner in LEARNERS),
    *((learner, "balanced_accuracy") for learner in LEARNERS),
]


@cache
def examples(learner, metric, repeat=None):
    return EVIDENCE.examples("dataset", learner, metric, repeat)


@cache
def held_out_trees(level, learner, metric):
    """For each source, the rules learned without it."""
    every = rule_examples(EVIDENCE, level, learner, metric)
    others = (every.take(every.sources != source) for source in range(SOURCES.max() + 1))
    return [grow(rest, best_depth(rest)) for rest in others]


@cache
def rule_choices(learner, metric):
    trees = held_out_trees("dataset", learner, metric)
    features = rule_examples(EVIDENCE, "dataset", learner, metric).features
    rows = zip(SOURCES, features.to_numpy(), strict=True)
    return np.array([trees[source].predict([row])[0] for source, row in rows])


def single_choices(learner, metric):
    scores = examples(learner, metric).scores
    return np.array([scores[source != SOURCES].sum(axis=0).argmax() for source in SOURCES])


def shortlists(learner, metric):
    regrets = examples(learner, metric).regrets
    firsts = zip(SOURCES, rule_choices(learner, metric), strict=True)
    return np.array([shortlist(regrets[source != SOURCES], first)[:3] for source, first in firsts])


@cache
def predictions(metric):
    features, scores = training_data(EVIDENCE, metric)
    predicted = np.zeros_like(scores)
    for train, test in GroupKFold(10).split(features, groups=SOURCES):
        model = ScorePredictor(features.iloc[train], scores[train])
        predicted[test] = model.predict(features.iloc[test])
    return predicted


def scored(choices, learner, metric, repeat=None):
    return examples(learner, metric, repeat).scores[np.arange(len(TASKS)), choices]


def best_among(candidates, learner, metric, repeat=None):
    scores = np.take_along_axis(examples(learner, metric, repeat).scores, candidates, axis=1)
    return candidates[np.arange(len(TASKS)), scores.argmax(axis=1)]


def crossed(candidates, learner, metric):
    """The best candidate on one repeat of the cross-validation, scored on the other."""
    picks = (best_among(candidates, learner, metric, repeat) for repeat in (1, 0))
    return np.mean([scored(p, learner, metric, repeat) for repeat, p in enumerate(picks)], axis=0)


def recorded(name, learner, metric, repeat=None):
    return EVIDENCE.scores(learner, metric, repeat).loc[TABLES.index, name].to_numpy()


def assembled_scores(jobs):
    """(Learner, metric) to each table's score with the encoders that held-out column rules give."""
    tables = list(load_reference().tables("encoders"))
    plans, known = {table.name: [] for table in tables}, {}
    features = rule_examples(EVIDENCE, "column", *SETTINGS[0]).features.columns
    for table in tables:
        columns = profile(Dataset(table.X, table.y, task="classification"), "column")[features]
        source = SOURCES[TASKS.get_loc(table.name)]
        for learner, metric in SETTINGS:
            options = held_out_trees("column", learner, metric)[source].predict(columns)
            if len(set(options)) == 1:
                scores = examples(learner, metric).scores[TASKS.get_loc(table.name)]
                known[table.name, learner, metric] = scores[options[0]]
            else:
                choices = {name: ADVISED[o] for name, o in zip(columns.index, options, strict=True)}
                plans[table.name].append(Trial(WHOLE_TABLE, metric, choices, [learner]))
    options = BuildOptions(cache_folder() / "reference.sqlite", jobs)
    mixed = [table for table in tables if plans[table.name]]
    records = by_repeat(run_plans(mixed, plans, options, result_key(plans)))
    for (task, _, metric, learner), repeats in records.groupby(KEYS[:4]):
        known[task, learner, metric] = repeats[metric].mean()
    return {each: np.array([known[(task, *each)] for task in TASKS]) for each in SETTINGS}


def points(differences, rows=slice(None)):
    mean, low, high = mean_interval(100 * differences[rows], SOURCES[rows])
    return f"{mean:+.2f} ({low:+.2f} to {high:+.2f})"


def share_closed(scores, single, oracle):
    """The mean of gain / gap, weighted by the gap, is the ratio of their sums."""
    gap = np.maximum(oracle - single, 1e-12)
    mean, low, high = mean_interval(100 * (scores - single) / gap, SOURCES, gap)
    return f"{mean:.0f}% ({low:.0f} to {high:.0f})"


def methods(learner, metric, assembled):
    setting, three = (learner, metric), shortlists(learner, metric)
    scores, predicted = examples(*setting).scores, predictions(metric)
    own = predicted[:, FAMILIES.index(learner)] if learner in FAMILIES else predicted.mean(axis=1)
    return {
        "best single": scored(single_choices(*setting), *setting),
        "one-hot": scored(ADVISED.index("one_hot"), *setting),
        "target": scored(ADVISED.index("target"), *setting),
        "40 levels": recorded(FORTY_LEVELS, *setting),
        "random": scores.mean(axis=1),
        "dataset rules": scored(rule_choices(*setting), *setting),
        "column rules": assembled.get(setting),
        "predictor": scored(own.argmax(axis=1), *setting),
        "three tried": crossed(three, *setting),
        "three, hindsight": scored(best_among(three, *setting), *setting),
        "all tried": crossed(np.tile(np.arange(len(ADVISED)), (len(TASKS), 1)), *setting),
    }


def show(title, cells):
    table = pd.Series(cells).unstack(sort=False).fillna("")
    print(f"\n{title}\n\n{table.to_markdown(disable_numparse=True)}")


def compare(assembled):
    audit = load_reference().tracks["encoders"].audit[TASKS].to_numpy()
    regret, spread, gain, closed, audited = {}, {}, {}, {}, {}
    for learner, metric in ALL_SETTINGS:
        label = f"{learner}, {metric}"
        found, oracle = methods(learner, metric, assembled), examples(learner, metric).scores.max(1)
        for name, scores in found.items():
            if scores is None:
                continue
            regrets = 100 * (oracle - scores)
            regret[label, name] = f"{regrets.mean():.2f}"
            spread[label, name] = f"{np.median(regrets):.2f} / {regrets.max():.0f}"
            if name not in ("best single", "random"):
                gain[label, name] = points(scores - found["best single"])
            if name not in ("best single", "random", "one-hot", "target", "40 levels"):
                closed[label, name] = share_closed(scores, found["best single"], oracle)
                audited[label, name] = points(scores - found["best single"], audit)
    show("Mean regret, in points", regret)
    show("Median / worst regret", spread)
    show("Gain over the best single encoder, in points", gain)
    show("Share of the gap to the oracle that is closed", closed)
    show(f"Gain on the {audit.sum()} tables of the audit split", audited)


def transfer():
    cells = {}
    for learner in (*FAMILIES, "svm", "tree"):
        single = scored(single_choices(learner, "auc"), learner, "auc")
        for source in (*LEARNERS, "svm", "tree"):
            theirs = scored(rule_choices(source, "auc"), learner, "auc")
            cells[source, learner] = points(theirs - single)
    show("Rules of the row's learner on the column's: AUC over its own best single encoder", cells)


def controls():
    cells = {}
    for learner in FAMILIES:
        for name in CONTROLS:
            loss = recorded(name, learner, "auc", 0) - recorded("target", learner, "auc", 0)
            cells[name, learner] = points(loss, np.isfinite(loss))
    show("Controls: AUC over cross-fitted target encoding", cells)
    print(EVIDENCE.records.groupby(["encoder", "failure"])["task"].nunique())


def predictor_fit():
    actual, predicted = training_data(EVIDENCE, "auc")[1], predictions("auc")
    leads = [each - each.mean(axis=2, keepdims=True) for each in (actual, predicted)]
    for name, (truth, guess) in {"scores": (actual, predicted), "leads": leads}.items():
        explained = 1 - ((truth - guess) ** 2).mean() / truth.var(axis=0).mean()
        print(f"Predicted {name}: R² {explained:.2f}, error {100 * abs(truth - guess).mean():.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--skip-columns", action="store_true")
    args = parser.parse_args()
    print(f"{len(TASKS)} tables of {SOURCES.max() + 1} families; {len(EVIDENCE.profiles)} columns")
    compare({} if args.skip_columns else assembled_scores(args.jobs))
    transfer()
    controls()
    predictor_fit()
