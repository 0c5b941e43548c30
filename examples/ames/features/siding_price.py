"""The mean price of each outside covering."""

from sklearn.preprocessing import TargetEncoder

from metafeatures import Feature

feature = Feature(["Exterior 1st", "Exterior 2nd"], TargetEncoder(target_type="continuous"))
