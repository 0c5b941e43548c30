"""The mean price of the dwelling code."""

from sklearn.preprocessing import TargetEncoder

from metafeatures import Feature

feature = Feature("MS SubClass", TargetEncoder(target_type="continuous"))
