"""Living area per room."""

from metafeatures import Feature

feature = Feature(
    ["Gr Liv Area", "TotRms AbvGrd"], lambda df: df["Gr Liv Area"] / df["TotRms AbvGrd"]
)
