"""The surface of the street and of any alley."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(["Street", "Alley"], OneHotEncoder(handle_unknown="ignore"))
