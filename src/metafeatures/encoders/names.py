"""The choices that encoder advice offers."""

from collections.abc import Sequence

from metafeatures.errors import unknown_name

BOTH = "one_hot+target"
ADVISED = ("one_hot", "target", "woe", "catboost", "binary", "ordinal", "frequency", BOTH)
"""The encoders that advice chooses between. None shows a training row its own target."""
TWO_LEVELS = "ordinal"
"""Every encoder says the same of two levels, and this one says it in a single exact column."""

REASONS = {
    "one_hot": "each level keeps an effect of its own, which pays when levels have many rows.",
    "target": "one column holds the levels' effects, however many levels there are.",
    "woe": "one column holds the levels' log odds, and rare levels are pulled towards none.",
    "catboost": "one column holds the levels' effects, with noise that discourages overfitting.",
    "binary": "a few columns keep the levels apart, without estimating anything from the target.",
    "ordinal": "one exact column suffices where the learner can cut it, or the order has meaning.",
    "frequency": "how common a level is tells about the target, and costs a single column.",
    BOTH: "indicators keep the common levels apart, and one column holds every level's effect.",
}

KINDS = ("forest", "boosting", "linear", "knn")
ANY_LEARNER = "any"
"""Stands for the mean score of the four kinds of learner."""
LEARNERS = (ANY_LEARNER, *KINDS)
CLASS_METRICS, REGRESSION_METRIC = ("auc", "balanced_accuracy"), "closeness"
METRICS = (*CLASS_METRICS, REGRESSION_METRIC)
LEVELS = ("dataset", "column")
TRACK = "encoders"
"""The reference's track that the rules are learned from."""


def for_task(encoder: str, task: str) -> str:
    """The encoder itself; or, as weight of evidence needs classes, its nearest for regression."""
    return "target" if encoder == "woe" and task == "regression" else encoder


def check_name(what: str, name: object, known: Sequence[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise unknown_name(what, name, known)
