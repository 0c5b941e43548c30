"""The lot's contour and slope."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature(["Land Contour", "Land Slope"], OneHotEncoder(handle_unknown="ignore"))
