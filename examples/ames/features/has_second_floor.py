"""Whether there is an upper floor."""

from metafeatures import Feature

feature = Feature("2nd Flr SF", lambda area: area > 0)
