"""The assessor's grade of upkeep."""

from metafeatures import Feature

feature = Feature("Overall Cond")
