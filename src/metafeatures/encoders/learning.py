"""Learn a rule set from examples, keeping only the splits that hold on other tables."""

from dataclasses import replace
from itertools import product

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.encoders.evidence import Evidence, Examples
from metafeatures.encoders.names import ADVISED, LEARNERS, LEVELS, METRICS
from metafeatures.encoders.rules import Rule, RuleSet
from metafeatures.errors import InputError
from metafeatures.learners.cost_tree import LEAF, CostTree, describe_path, grow_cost_tree

MAX_DEPTH = 3
MIN_SOURCES = 10
MIN_GAIN = 0.05
_FOLDS, _REPEATS = 5, 2
_REFITS, _RESAMPLES = 200, 2000


def learn_all_rules(evidence: Evidence) -> dict[str, RuleSet]:
    if evidence.table_profiles["family"].nunique() < MIN_SOURCES:
        raise InputError(f"Encoder rules need tables of at least {MIN_SOURCES} families.")
    return {
        f"{learner} {level} {metric}": learn_rules(
            evidence.examples(level, learner, metric), evidence.examples("dataset", learner, metric)
        )
        for learner, level, metric in product(LEARNERS, LEVELS, METRICS)
    }


def learn_rules(examples: Examples, tables: Examples) -> RuleSet:
    """The rules for ``examples``. What else to try is learned from whole ``tables``."""
    depth, X = best_depth(examples), examples.features.to_numpy()
    tree, rng = grow(examples, depth), np.random.default_rng(0)
    resampled = _resampled(examples.sources, _REFITS, rng)
    votes = [grow(examples, depth, counts).predict(X) for counts in resampled]
    agreement = np.mean(np.array(votes) == tree.predict(X), axis=0)
    names, rules = list(examples.features.columns), []
    for leaf, path in tree.paths():
        rows = tree.leaves(X) == leaf
        covered, choice = examples.take(rows), tree.option[leaf]
        ranking = np.argsort(covered.weights @ covered.regrets, kind="stable")
        rival = next(option for option in (tree.option[0], *ranking) if option != choice)
        gains = covered.scores[:, choice] - covered.scores[:, rival]
        gain, low, high = (
            round(x, 5) for x in mean_interval(gains, covered.sources, covered.weights)
        )
        support = covered.features.index.get_level_values("task").nunique()
        stability = round(float(np.average(agreement[rows], weights=covered.weights)), 3)
        evidence = support, ADVISED[rival], gain, low, high, stability
        rules.append(Rule(describe_path(path, names), ADVISED[choice], *evidence))
    used = np.unique(tree.feature[tree.feature != LEAF])
    tree = replace(
        tree, feature=np.where(tree.feature == LEAF, LEAF, used.searchsorted(tree.feature))
    )
    others = {
        name: [ADVISED[option] for option in shortlist(tables.regrets, first)[1:]]
        for first, name in enumerate(ADVISED)
    }
    return RuleSet([names[feature] for feature in used], tree, rules, others)


def grow(examples: Examples, depth: int, counts: Vector | float = 1.0) -> CostTree:
    """The tree of the examples, each taken ``counts`` times."""
    return grow_cost_tree(
        examples.features.to_numpy(),
        examples.regrets,
        weights=examples.weights * counts,
        groups=examples.sources,
        min_leaf=MIN_SOURCES,
        max_depth=depth,
        min_gain=MIN_GAIN,
    )


def best_depth(examples: Examples) -> int:
    """The least depth whose cross-validated regret is within a standard error of the best's."""
    X, rng = examples.features.to_numpy(), np.random.default_rng(0)
    sources = np.unique(examples.sources, return_inverse=True)[1]
    costs = examples.regrets * examples.weights[:, None]
    held_out = np.zeros((MAX_DEPTH + 1, len(X)))
    for _ in range(_REPEATS):
        folds = rng.permutation(sources.max() + 1)[sources] % _FOLDS
        for fold in range(_FOLDS):
            tree, rows = grow(examples, MAX_DEPTH, 1.0 * (folds != fold)), folds == fold
            for depth in range(MAX_DEPTH + 1):
                held_out[depth, rows] += costs[rows, tree.option[tree.leaves(X[rows], depth)]]
    by_source = np.array([np.bincount(sources, row) for row in held_out])
    excess = by_source - by_source[by_source.sum(axis=1).argmin()]
    return int(np.argmax(excess.mean(axis=1) <= excess.std(axis=1) / excess.shape[1] ** 0.5))


def shortlist(regrets: Matrix, first: int) -> list[int]:
    """All the options from ``first``, each next one being that which most improves the best so far.

    >>> shortlist(np.array([[0, 1, 9], [4, 5, 0]]), first=0)
    [0, 2, 1]
    """
    chosen = [first]
    while others := [option for option in range(regrets.shape[1]) if option not in chosen]:
        so_far = regrets[:, chosen].min(axis=1, keepdims=True)
        chosen.append(others[np.minimum(so_far, regrets[:, others]).sum(axis=0).argmin()])
    return chosen


def mean_interval(
    values: Vector, sources: Integers, weights: Vector | float = 1.0
) -> tuple[float, float, float]:
    """The weighted mean, and its 95% interval when whole sources are resampled."""
    counts = _resampled(sources, _RESAMPLES, np.random.default_rng(0)) * weights
    low, high = np.quantile(counts @ values / counts.sum(axis=1), [0.025, 0.975])
    return (
        float(np.average(values, weights=weights * np.ones(len(values)))),
        float(low),
        float(high),
    )


def _resampled(sources: Integers, n_samples: int, rng: np.random.Generator) -> Matrix:
    """How often each row is drawn in each bootstrap sample of the sources."""
    distinct, codes = np.unique(sources, return_inverse=True)
    even = np.full(len(distinct), 1 / len(distinct))
    return rng.multinomial(len(distinct), even, n_samples)[:, codes].astype(float)
