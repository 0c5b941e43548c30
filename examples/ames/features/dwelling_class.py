"""The dwelling code, which is a category and no quantity."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "MS SubClass", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
