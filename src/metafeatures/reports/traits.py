"""The outputs that say most about a table in plain words, and the words.

None depends on the columns' units, and none is an average over encoded columns, which would say
little about the user's own.
"""

from collections.abc import Callable
from typing import NamedTuple

from metafeatures.reports.plots import number, percent


class Trait(NamedTuple):
    output: str
    title: str
    meaning: str
    show: Callable[[float], str] = number


SHAPE = (
    Trait("nr_inst", "Rows", "Not counting those without a target."),
    Trait("nr_attr", "Columns", "Not counting the target or those left out."),
    Trait("inst_to_attr", "Rows per column", "With few, a model easily fits noise."),
    Trait("nr_cat", "Categorical columns", "Most learners need these encoded."),
    Trait("cardinality.mean", "Levels", "In the average categorical column."),
    Trait("missing_cell_share", "Missing cells", "Most learners need these filled.", percent),
)
TARGET = (
    Trait("nr_class", "Classes", "The distinct values of the target."),
    Trait("c1", "Class balance", "1 if the classes are of equal size."),
    Trait("target_distinct_share", "Distinct targets", "Low for counts and ratings.", percent),
    Trait("target_skewness", "Target skewness", "0 is symmetric."),
    Trait("target_outlier_share", "Target outliers", "Beyond a box plot's whiskers.", percent),
)
DIFFICULTY = (
    Trait("best_node.mean", "Best split", "Its accuracy; in a regression, R² / (2 - R²)."),
    Trait("linear_discr.mean", "Linear model", "Its accuracy on held-out rows.", percent),
    Trait("n3.mean", "Mixed neighbours", "Rows whose nearest row is of another class.", percent),
    Trait("linear_regr.mean", "Linear model", "R² / (2 - R²) of least squares; 1 is perfect."),
)
TOPICS = {"Size and make-up": SHAPE, "The target": TARGET, "How hard it is to predict": DIFFICULTY}

LEARNERS = {
    "boosting": "gradient-boosted trees",
    "extra_trees": "extremely randomised trees",
    "huber": "robust linear regression",
    "knn": "nearest neighbours",
    "lasso": "sparse linear regression",
    "lda": "linear discriminant analysis",
    "logistic": "logistic regression",
    "mlp": "a neural network",
    "naive_bayes": "Gaussian naive Bayes",
    "random_forest": "a random forest",
    "ridge": "ridge regression",
    "svm": "a kernel machine",
    "tree": "one decision tree",
}
METRICS = {
    "auc": "AUC",
    "closeness": "closeness, which is sd / (sd + RMSE): 1 is perfect and 0.5 is guessing the mean",
}
