"""Learn a rule set from examples, keeping only the splits that hold on other tables."""

from dataclasses import replace
from itertools import product

import numpy as np

from metafeatures.arrays import Integers, Matrix, Vector
from metafeatures.encoders.evidence import Evidence, Examples
from metafeatures.encoders.names import ADVISED, BOTH, LEARNERS, LEVELS, METRICS
from metafeatures.encoders.rules import Rule, RuleSet
from metafeatures.errors import InputError
from metafeatures.learners.cost_tree import LEAF, CostTree, describe_path, grow_cost_tree
from metafeatures.metadataset import greedy_portfolio

MAX_DEPTH = 3
MIN_FAMILIES = 25
MIN_GAIN = 0.05
N_CANDIDATES = 4
# The other encoders resemble one of these, and win mostly by luck, which a trial cannot foresee.
_WORTH_TRYING = [ADVISED.index(name) for name in ("one_hot", "target", BOTH, "ordinal")]
_FOLDS, _REPEATS = 10, 3
_REFITS, _RESAMPLES = 200, 2000
# With a few hundred tables, each further meta-feature is mostly one more way to fit their noise.
_OF_A_COLUMN = (
    "cardinality",
    "cardinality_ratio",
    "rare_row_share",
    "target_encoding_r2",
    "overfit",
    "order_signal",
)
_OF_THE_TABLE = ("nr_inst", "nr_class")
_OF_ALL_COLUMNS = ("cardinality.mean", "one_hot_width_ratio", "categorical_share")


def learn_all_rules(evidence: Evidence) -> dict[str, RuleSet]:
    return {
        f"{learner} {level} {metric}": learn_rules(
            rule_examples(evidence.examples(learner, metric), level)
        )
        for learner, level, metric in product(LEARNERS, LEVELS, METRICS)
    }


def rule_examples(tables: Examples, level: str) -> Examples:
    """The examples for a level, with only the meta-features that a rule may mention.

    A table whose encoder matters in one column alone is an example for that column.
    """
    maxima = {f"{name}.max": name for name in _OF_A_COLUMN}
    if level == "dataset":
        return tables._replace(
            features=tables.features[[*maxima, *_OF_THE_TABLE, *_OF_ALL_COLUMNS]]
        )
    lone = tables.take(tables.features["open_columns"].to_numpy() == 1)
    return lone._replace(features=lone.features[[*maxima, *_OF_THE_TABLE]].rename(columns=maxima))


def learn_rules(examples: Examples) -> RuleSet:
    if len(np.unique(examples.families)) < MIN_FAMILIES:
        raise InputError(
            f"Encoder rules need tables of at least {MIN_FAMILIES} families for classification, "
            "and as many for regression."
        )
    depth, X = best_depth(examples), examples.features.to_numpy()
    tree, rng = grow(examples, depth), np.random.default_rng(0)
    votes = [
        grow(examples, depth, counts).predict(X)
        for counts in _resampled(examples.families, _REFITS, rng)
    ]
    agreement = np.mean(np.array(votes) == tree.predict(X), axis=0)
    names, rules = list(examples.features.columns), []
    for leaf, path in tree.paths():
        rows = tree.leaves(X) == leaf
        covered = examples.take(rows)
        pool = np.union1d(_WORTH_TRYING, tree.option[leaf])
        choice, *others = pool[greedy_portfolio(covered.regrets[:, pool], size=N_CANDIDATES)]
        ranking = np.argsort(covered.regrets.sum(axis=0), kind="stable")
        rival = next(option for option in (tree.option[0], *ranking) if option != choice)
        gains = covered.scores[:, choice] - covered.scores[:, rival]
        gain, low, high = (round(x, 5) for x in mean_interval(gains, covered.families))
        rule = Rule(
            condition=describe_path(path, names),
            encoder=ADVISED[choice],
            also_tried=[ADVISED[option] for option in others],
            support=len(gains),
            rival=ADVISED[rival],
            gain=gain,
            low=low,
            high=high,
            stability=round(float(agreement[rows].mean()), 3),
        )
        rules.append(rule)
    used = np.unique(tree.feature[tree.feature != LEAF])
    renumbered = np.where(tree.feature == LEAF, LEAF, used.searchsorted(tree.feature))
    return RuleSet([names[feature] for feature in used], replace(tree, feature=renumbered), rules)


def grow(examples: Examples, depth: int, counts: Vector | None = None) -> CostTree:
    """The tree of the examples, each taken ``counts`` times."""
    return grow_cost_tree(
        examples.features.to_numpy(),
        examples.regrets,
        weights=counts,
        groups=examples.families,
        min_leaf=MIN_FAMILIES,
        max_depth=depth,
        min_gain=MIN_GAIN,
    )


def best_depth(examples: Examples) -> int:
    """The depth with the least regret on families that are held out. Depth 0 is a single rule."""
    X, regrets, rng = examples.features.to_numpy(), examples.regrets, np.random.default_rng(0)
    families = np.unique(examples.families, return_inverse=True)[1]
    held_out = np.zeros(MAX_DEPTH + 1)
    for _ in range(_REPEATS):
        folds = rng.permutation(families.max() + 1)[families] % _FOLDS
        for fold in range(_FOLDS):
            tree, rows = grow(examples, MAX_DEPTH, 1.0 * (folds != fold)), folds == fold
            for depth in range(MAX_DEPTH + 1):
                held_out[depth] += regrets[rows, tree.option[tree.leaves(X[rows], depth)]].sum()
    return int(held_out.argmin())


def mean_interval(
    values: Vector, families: Integers, weights: Vector | None = None
) -> tuple[float, float, float]:
    """The weighted mean, and its 95% interval when whole families are resampled."""
    counts = _resampled(families, _RESAMPLES, np.random.default_rng(0))
    counts *= 1 if weights is None else weights
    low, high = np.quantile(counts @ values / counts.sum(axis=1), [0.025, 0.975])
    return float(np.average(values, weights=weights)), float(low), float(high)


def _resampled(families: Integers, n_samples: int, rng: np.random.Generator) -> Matrix:
    """How often each row is drawn in each bootstrap sample of the families."""
    distinct, codes = np.unique(families, return_inverse=True)
    even = np.full(len(distinct), 1 / len(distinct))
    return rng.multinomial(len(distinct), even, n_samples)[:, codes].astype(float)
