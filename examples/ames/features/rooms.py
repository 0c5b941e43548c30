"""Rooms above ground."""

from metafeatures import Feature

feature = Feature("TotRms AbvGrd")
