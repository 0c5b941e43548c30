"""Whether the home's function is less than typical."""

from metafeatures import Feature

feature = Feature("Functional", lambda rating: rating != "Typ")
