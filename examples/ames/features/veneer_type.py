"""The kind of masonry veneer."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Mas Vnr Type", OneHotEncoder(handle_unknown="ignore"))
