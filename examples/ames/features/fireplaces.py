"""The number of fireplaces."""

from metafeatures import Feature

feature = Feature("Fireplaces")
