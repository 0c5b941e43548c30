"""The kind of deed or contract."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "Sale Type", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
