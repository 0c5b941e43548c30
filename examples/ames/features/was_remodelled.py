"""Whether it was ever remodelled."""

from metafeatures import Feature

feature = Feature(
    ["Year Built", "Year Remod/Add"], lambda df: df["Year Remod/Add"] > df["Year Built"]
)
