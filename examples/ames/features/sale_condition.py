"""Whether the sale was normal, forced, within a family or off plan."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "Sale Condition", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
