"""The twenty-year period of construction."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Year Built", [lambda year: year // 20, OneHotEncoder(handle_unknown="ignore")])
