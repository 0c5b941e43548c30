"""Where the garage stands."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Garage Type", OneHotEncoder(handle_unknown="ignore"))
