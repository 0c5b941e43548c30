"""The zoning class, with the rare ones pooled."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "MS Zoning", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
