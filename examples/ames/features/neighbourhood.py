"""An indicator for each neighbourhood."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Neighborhood", OneHotEncoder(handle_unknown="ignore"))
