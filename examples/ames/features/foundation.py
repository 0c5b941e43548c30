"""What the foundation is made of."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(
    "Foundation", OneHotEncoder(handle_unknown="infrequent_if_exist", min_frequency=20)
)
