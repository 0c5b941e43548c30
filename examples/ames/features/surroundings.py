"""What lies nearby, from both columns."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    ["Condition 1", "Condition 2"],
    OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20),
)
