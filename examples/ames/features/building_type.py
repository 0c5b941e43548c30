"""Detached house, duplex or town house."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Bldg Type", OneHotEncoder(handle_unknown="ignore"))
