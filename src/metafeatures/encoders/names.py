"""The choices that encoder advice offers."""

from collections.abc import Sequence

from metafeatures.errors import unknown_name

ADVISED = ("one_hot", "target", "woe", "catboost", "binary", "ordinal", "frequency")
"""The encoders that advice chooses between. None shows a training row its own target."""
CONTROLS = ("in_sample_target", "drop")
"""Measured for comparison, and never advised."""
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
}

FAMILIES = ("forest", "boosting", "linear", "knn")
ANY_LEARNER = "any"
"""Stands for the mean score of the four families."""
LEARNERS = (ANY_LEARNER, *FAMILIES)
METRICS = ("auc", "balanced_accuracy")
LEVELS = ("dataset", "column")


def check_name(what: str, name: object, known: Sequence[str]) -> None:
    if not isinstance(name, str) or name not in known:
        raise unknown_name(what, name, known)
