"""What each part of the default adds, on the development tables.

    python benchmarks/automl_ablations.py [parts] [search] [warm-start] [advice]

Each candidate configuration is fitted once to the folds of each table, cut to 2,000 training rows,
and once to all those rows. The variants are then replayed from the stored predictions.
"""

import sys
import time
from collections import defaultdict
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from automl_candidates import candidates
from automl_systems import ours
from automl_systems import score as score_model
from automl_tables import FOLDER, read, tables
from cloudpickle import loads
from scipy.stats import rankdata

from metafeatures.automl.archive import KEPT_PER_LEARNER
from metafeatures.automl.ensemble import blend, greedy_weights, least_squares_weights
from metafeatures.automl.evaluation import Evaluator, Request
from metafeatures.automl.learners import DEFAULT_LEARNERS
from metafeatures.automl.models.boosting import Boosting
from metafeatures.automl.neighbours import meta_features
from metafeatures.automl.portfolio import regrets, shipped_losses
from metafeatures.automl.problem import Problem, VaryingColumns, affordable_cv, make_folds
from metafeatures.automl.search import REFIT_WEIGHT
from metafeatures.automl.space import prefixed
from metafeatures.running import result_key
from metafeatures.validation.reference import load_reference

MAX_ROWS, SEARCH_SECONDS = 2000, 20


class FixedRounds(Boosting):
    def fit(self, fitting):
        self.settings["rounds"] = 300
        return super().fit(replace(fitting, validation=None))


def as_problem(X, y, is_regression):
    typing = VaryingColumns(X, None)
    if is_regression:
        return typing, Problem(typing.read(X), y.to_numpy(float), None)
    classes, codes = np.unique(y.to_numpy(str), return_inverse=True)
    return typing, Problem(typing.read(X), codes, classes)


class Replay:
    """A development table, and each configuration's predictions for it."""

    def __init__(self, name, kind):
        (X, y), (test, truth) = read(name, "train"), read(name, "test")
        self.name, self.kind, self.X, self.y = name, kind, X[:MAX_ROWS], y[:MAX_ROWS]
        typing, self.problem = as_problem(self.X, self.y, kind == "regression")
        self.folds = make_folds(self.problem, affordable_cv(self.problem, 30), None, 0)
        self.ideal = self.problem.ideal_response(np.concatenate([f.validation for f in self.folds]))
        self.test, truth = typing.read(test[:MAX_ROWS]), truth[:MAX_ROWS].to_numpy()[:, None]
        self.truth = (truth if kind == "regression" else truth == self.problem.classes) * 1.0
        learners = DEFAULT_LEARNERS | {
            "fixed": replace(DEFAULT_LEARNERS["boosting"], build=FixedRounds)
        }
        self.evaluate = Evaluator(self.problem, self.folds, learners)

    def predictions(self, configuration):
        """Those for the validation rows; those of the ``folds`` and the ``refit`` for the test."""
        path = FOLDER / "replays" / f"{self.name}-{result_key(configuration)}.npz"
        if not path.exists():
            start = time.process_time()
            folds = self.evaluate(Request(0, configuration, seconds=5))
            seconds = time.process_time() - start
            learned = prefixed(configuration["learner"], folds.learned)
            refit = self.evaluate(Request(0, configuration | learned, final=True))
            path.parent.mkdir(exist_ok=True)
            tests = {"folds": self.respond(folds), "refit": self.respond(refit)}
            np.savez(path, validation=folds.response, seconds=seconds, **tests)
        return dict(np.load(path))

    def respond(self, evaluation):
        pipelines = loads(evaluation.pipelines)
        return np.mean([model.respond(steps.transform(self.test)) for steps, model in pipelines], 0)

    def score(self, response, ideal):
        """AUC, accuracy or RMSE, as in the benchmark."""
        if self.kind == "binary":
            inside = ideal[:, 1] > 0
            ranks, n_inside = rankdata(response[:, 1]), inside.sum()
            return (ranks[inside].mean() - (n_inside + 1) / 2) / (~inside).sum()
        if self.kind == "multiclass":
            return np.mean(response.argmax(axis=1) == ideal.argmax(axis=1))
        return np.sqrt(np.mean((response - ideal) ** 2))

    def gain(self, score, usual):
        return round(100 * (1 - score / usual if self.kind == "regression" else score - usual), 6)

    def error(self, configuration):
        return np.square(self.predictions(configuration)["validation"] - self.ideal).sum()

    def ensemble(self, configurations, size=25, refit=REFIT_WEIGHT, by_metric=False):
        """Its response for the test rows."""
        by_learner = defaultdict(list)
        for configuration in sorted(configurations, key=self.error):
            by_learner[configuration["learner"]].append(self.predictions(configuration))
        pool = [each for group in by_learner.values() for each in group[:KEPT_PER_LEARNER]]
        responses, sign = (
            [each["validation"] for each in pool],
            1 if self.kind == "regression" else -1,
        )
        if by_metric:
            weights = greedy_weights(
                lambda weights: sign * self.score(blend(responses, weights), self.ideal),
                len(pool),
                size,
            )
        else:
            weights = least_squares_weights(responses, self.ideal, size)
        return blend(
            [refit * each["refit"] + (1 - refit) * each["folds"] for each in pool], weights
        )


def parts(replays, configurations):
    """The change in test score when one part of the default is taken away or replaced."""
    fixed = [
        {key.replace("boosting", "fixed"): value for key, value in each.items()}
        | {"learner": "fixed"}
        for each in configurations
        if each["learner"] == "boosting"
    ]
    without = {
        name: [each for each in configurations if each["learner"] != name]
        for name in DEFAULT_LEARNERS
    }
    variants = {
        "the best single model": (configurations, {"size": 1}),
        "weights chosen by the metric": (configurations, {"by_metric": True}),
        "no refit": (configurations, {"refit": 0}),
        "the refit alone": (configurations, {"refit": 1}),
        "boosting for 300 rounds": (without["boosting"] + fixed, {}),
    } | {f"no {name}": (rest, {}) for name, rest in without.items()}
    gains = defaultdict(dict)
    for replay in replays:
        usual = replay.score(replay.ensemble(configurations), replay.truth)
        for label, (pool, settings) in variants.items():
            score = replay.score(replay.ensemble(pool, **settings), replay.truth)
            gains[label][replay.kind, replay.name] = replay.gain(score, usual)
    return summarise(gains)


def search(replays, configurations):
    """The portfolio alone, against a real search on the same folds. Large tables are left out."""
    gains = {}
    for replay in (replay for replay in replays if len(replay.y) < MAX_ROWS):
        model = ours(replay.kind, SEARCH_SECONDS, cv=len(replay.folds), progress=False)
        usual = score_model(model.fit(replay.X, replay.y), replay.kind, *read(replay.name, "test"))
        score = replay.score(replay.ensemble(configurations), replay.truth)
        gains[replay.kind, replay.name] = replay.gain(score, usual)
        print(replay.name, len(model.archive_), score, usual, file=sys.stderr)
    return summarise({"no Hyperband": gains})


def summarise(gains):
    gains = pd.DataFrame(gains)
    summary = {
        "better": (gains > 0).sum(),
        "worse": (gains < 0).sum(),
        "AUC": gains.loc["binary"].mean(),
        "accuracy": gains.loc["multiclass"].mean(),
        "RMSE, median %": -gains.loc["regression"].median(),
    }
    return pd.DataFrame(summary)


def warm_start(replays, configurations):
    """Regret after a few trials: on the reference, leaving a family out; and on the replays."""
    cases = []
    for task in ("classification", "regression"):
        table, known = shipped_losses(task), load_reference().tracks[task].values
        for name, losses in table.losses.iterrows():
            rest = replace(table, losses=table.losses.drop(name), rows=table.rows.drop(name))
            values = known.loc[name].copy()
            values["nr_inst"] = table.rows[name]
            cases.append(("reference", rest, values, losses))
    for replay in replays:
        table, losses = shipped_losses(replay.problem.task), map(replay.error, configurations)
        cases.append(("development", table, meta_features(replay.problem), list(losses)))

    rng, rows = np.random.default_rng(0), []
    for origin, table, values, losses in cases:
        (regret,) = regrets(np.array([losses]))
        shuffles = [rng.permutation(len(regret)) for _ in range(200)]
        orders = {"random": shuffles, "static": [table.order()], "nearest": [table.order(values)]}
        for n in (1, 3, 8):
            found = {
                k: regret[np.array(each)[:, :n]].min(axis=1).mean() for k, each in orders.items()
            }
            rows.append({"tables": origin, "trials": n} | found)
    found = pd.DataFrame(rows).eval("difference = nearest - static")
    groups = found.groupby(["tables", "trials"], sort=False)
    return groups.mean().assign(**{"95% within": 1.96 * groups["difference"].sem()}).reset_index()


def encoder_advice(configurations):
    """Squared error with advised encoders, relative to the plain rule, on audit tasks."""
    plain = [each for each in configurations if each["preprocessing__encoding"] == "mixed"]
    plain = {each["learner"]: each for each in reversed(plain) if each["learner"] != "network"}
    changes = []
    for task in load_reference().tables("encoders"):
        if task.audit:
            _, problem = as_problem(task.X, task.y, False)
            folds = make_folds(problem, 3, None, 0)
            ideal = problem.ideal_response(np.concatenate([fold.validation for fold in folds]))
            evaluate, errors = Evaluator(problem, folds, DEFAULT_LEARNERS), defaultdict(dict)
            for (name, each), encoding in product(plain.items(), ("mixed", "advice")):
                found = evaluate(Request(0, each | {"preprocessing__encoding": encoding}))
                errors[encoding][name] = np.square(found.response - ideal).sum()
            errors = pd.DataFrame(errors)
            errors.loc["the best of them"] = errors.min()
            changes.append(100 * (errors["advice"] / errors["mixed"] - 1))
    changes = pd.DataFrame(changes).round(6)
    summary = {"better": (changes < 0).sum(), "worse": (changes > 0).sum()}
    return pd.DataFrame(summary | {"squared error, median %": changes.median()})


def main():
    wanted, configurations = (
        sys.argv[1:] or ["parts", "search", "warm-start", "advice"],
        list(candidates()),
    )
    replays = [Replay(name, kind) for name, kind in tables("development")["kind"].items()]
    if "parts" in wanted:
        print(parts(replays, configurations).round(2).to_markdown(), "\n")
    if "search" in wanted:
        print(search(replays, configurations).round(2).to_markdown(), "\n")
    if "warm-start" in wanted:
        print(warm_start(replays, configurations).round(3).to_markdown(index=False), "\n")
    if "advice" in wanted:
        print(encoder_advice(configurations).round(2).to_markdown())


if __name__ == "__main__":
    main()
