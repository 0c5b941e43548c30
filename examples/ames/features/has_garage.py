"""Whether there is a garage."""

from metafeatures import Feature

feature = Feature("Garage Type", lambda kind: kind.notna())
