"""Years from the last remodelling to the sale."""

from metafeatures import Feature

feature = Feature(["Yr Sold", "Year Remod/Add"], lambda df: df["Yr Sold"] - df["Year Remod/Add"])
