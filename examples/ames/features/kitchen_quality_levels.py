"""An indicator for each kitchen grade."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Kitchen Qual", OneHotEncoder(handle_unknown="ignore"))
