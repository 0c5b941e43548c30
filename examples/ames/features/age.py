"""Years from construction to sale."""

from metafeatures import Feature

feature = Feature(["Yr Sold", "Year Built"], lambda df: df["Yr Sold"] - df["Year Built"])
