"""The kind of finished space in the basement."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("BsmtFin Type 1", OneHotEncoder(handle_unknown="ignore"))
