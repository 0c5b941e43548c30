"""Whether the lot has a regular shape."""

from metafeatures import Feature

feature = Feature("Lot Shape", lambda shape: shape == "Reg")
