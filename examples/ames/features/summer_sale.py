"""Whether it was sold in the busy months."""

from metafeatures import Feature

feature = Feature("Mo Sold", lambda month: month.between(5, 7))
