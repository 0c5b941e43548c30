"""Bedrooms above ground."""

from metafeatures import Feature

feature = Feature("Bedroom AbvGr")
