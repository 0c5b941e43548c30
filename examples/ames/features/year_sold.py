"""An indicator for each year of sale."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Yr Sold", OneHotEncoder(handle_unknown="ignore"))
