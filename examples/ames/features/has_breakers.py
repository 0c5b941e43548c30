"""Whether the wiring has breakers, and not fuses."""

from metafeatures import Feature

feature = Feature("Electrical", lambda system: system == "SBrkr")
