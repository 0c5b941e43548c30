"""The roof's style and material."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    ["Roof Style", "Roof Matl"],
    OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20),
)
