"""Whether there is a wooden deck."""

from metafeatures import Feature

feature = Feature("Wood Deck SF", lambda area: area > 0)
