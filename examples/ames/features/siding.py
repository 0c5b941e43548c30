"""The main outside covering."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "Exterior 1st", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
