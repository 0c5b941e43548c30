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
MIN_SOURCES = 25
MIN_GAIN = 0.05
_FOLDS, _REPEATS = 10, 3
_REFITS, _RESAMPLES = 200, 2000
# With under 200 tables, each further meta-feature is mostly one more way to fit their noise.
_OF_A_COLUMN = (
    "cardinality",
    "cardinality_ratio",
    "rare_row_share",
    "target_encoding_r2",
    "cramers_v",
    "overfit",
    "order_signal",
)
_OF_THE_TABLE = ("nr_inst", "nr_class", "one_hot_width_ratio", "categorical_share")
_RULE_FEATURES = (
    *_OF_A_COLUMN,
    *(f"{name}.max" for name in _OF_A_COLUMN),
    "cardinality.mean",
    *_OF_THE_TABLE,
)


def learn_all_rules(evidence: Evidence) -> dict[str, RuleSet]:
    if evidence.table_profiles["family"].nunique() < MIN_SOURCES:
        raise InputError(f"Encoder rules need tables of at least {MIN_SOURCES} families.")
    return {
        f"{learner} {level} {metric}": learn_rules(
            rule_examples(evidence, level, learner, metric),
            evidence.examples("dataset", learner, metric),
        )
        for learner, level, metric in product(LEARNERS, LEVELS, METRICS)
    }


def rule_examples(evidence: Evidence, level: str, learner: str, metric: str) -> Examples:
    """The examples, with only the meta-features that a rule may mention."""
    examples = evidence.examples(level, learner, metric)
    return examples._replace(features=examples.features.filter(_RULE_FEATURES))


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
    """The depth with the least regret on sources that are held out. Depth 0 is a single rule."""
    X, rng = examples.features.to_numpy(), np.random.default_rng(0)
    sources = np.unique(examples.sources, return_inverse=True)[1]
    costs = examples.regrets * examples.weights[:, None]
    held_out = np.zeros(MAX_DEPTH + 1)
    for _ in range(_REPEATS):
        folds = rng.permutation(sources.max() + 1)[sources] % _FOLDS
        for fold in range(_FOLDS):
            tree, rows = grow(examples, MAX_DEPTH, 1.0 * (folds != fold)), folds == fold
            for depth in range(MAX_DEPTH + 1):
                held_out[depth] += costs[rows, tree.option[tree.leaves(X[rows], depth)]].sum()
    return int(held_out.argmin())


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
