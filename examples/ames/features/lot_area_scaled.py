"""The lot's area, scaled by its quartiles."""

from sklearn.preprocessing import RobustScaler

from metafeatures import Feature

feature = Feature("Lot Area", RobustScaler())
