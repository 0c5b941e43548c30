"""Whether the frontage was not recorded."""

from metafeatures import Feature

feature = Feature("Lot Frontage", lambda feet: feet.isna())
