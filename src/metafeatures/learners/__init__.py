"""Learners that take raw tables, and their cross-validated scores."""

from metafeatures.learners.column_typer import ColumnTyper
from metafeatures.learners.panel import learner_panel, make_learner
from metafeatures.learners.pipeline import with_preprocessing
from metafeatures.learners.preprocessing import make_preprocessor
from metafeatures.learners.scoring import auc, closeness, cross_validated_scores

__all__ = [
    "ColumnTyper",
    "auc",
    "closeness",
    "cross_validated_scores",
    "learner_panel",
    "make_learner",
    "make_preprocessor",
    "with_preprocessing",
]
