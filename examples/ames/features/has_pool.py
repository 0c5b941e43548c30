"""Whether there is a pool."""

from metafeatures import Feature

feature = Feature("Pool Area", lambda area: area > 0)
