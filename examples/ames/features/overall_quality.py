"""The assessor's grade of materials and finish."""

from metafeatures import Feature

feature = Feature("Overall Qual")
