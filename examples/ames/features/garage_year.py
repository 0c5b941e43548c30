"""When the garage was built, or else the house."""

from metafeatures import Feature

feature = Feature(
    ["Garage Yr Blt", "Year Built"],
    lambda df: df["Garage Yr Blt"].fillna(df["Year Built"]).clip(upper=2010),
)
