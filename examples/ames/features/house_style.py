"""The number and finish of the storeys."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("House Style", OneHotEncoder(handle_unknown="ignore"))
