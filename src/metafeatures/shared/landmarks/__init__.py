"""Simple learners, and their scores over the folds of a cross-validation."""

from metafeatures.shared.landmarks.folds import Folds, make_folds
from metafeatures.shared.landmarks.gaussian import discriminant, gaussian_bayes, least_squares
from metafeatures.shared.landmarks.neighbours import nearest_neighbour
from metafeatures.shared.landmarks.scores import fold_scores
from metafeatures.shared.landmarks.stumps import column_rankings, random_column, stump

__all__ = [
    "Folds",
    "column_rankings",
    "discriminant",
    "fold_scores",
    "gaussian_bayes",
    "least_squares",
    "make_folds",
    "nearest_neighbour",
    "random_column",
    "stump",
]
