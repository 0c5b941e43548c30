"""The share of the lot that the house stands on."""

from metafeatures import Feature

feature = Feature(["1st Flr SF", "Lot Area"], lambda df: df["1st Flr SF"] / df["Lot Area"])
