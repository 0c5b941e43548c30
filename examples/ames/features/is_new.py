"""Whether it was sold in the year it was built."""

from metafeatures import Feature

feature = Feature(["Yr Sold", "Year Built"], lambda df: df["Yr Sold"] <= df["Year Built"])
