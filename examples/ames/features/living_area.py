"""Living area above ground, as it is."""

from metafeatures import Feature

feature = Feature("Gr Liv Area")
