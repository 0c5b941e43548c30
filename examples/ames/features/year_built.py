"""The year of construction."""

from metafeatures import Feature

feature = Feature("Year Built")
