"""The neighbourhood's mean price."""

from sklearn.preprocessing import TargetEncoder

from metafeatures import Feature

feature = Feature("Neighborhood", TargetEncoder(target_type="continuous"))
