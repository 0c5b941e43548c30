"""Basement and both floors together."""

from metafeatures import Feature

feature = Feature(["Total Bsmt SF", "1st Flr SF", "2nd Flr SF"], lambda df: df.sum(axis=1))
