"""How much of the basement's wall is above ground."""

from metafeatures import Feature

feature = Feature("Bsmt Exposure", lambda level: level.map({"Mn": 1, "Av": 2, "Gd": 3}).fillna(0))
