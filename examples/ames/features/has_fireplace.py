"""Whether there is a fireplace."""

from metafeatures import Feature

feature = Feature("Fireplaces", lambda count: count > 0)
