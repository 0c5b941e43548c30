"""Whether there is a fence."""

from metafeatures import Feature

feature = Feature("Fence", lambda fence: fence.notna())
