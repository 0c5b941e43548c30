"""How many bathrooms each bedroom has."""

from metafeatures import Feature

feature = Feature(
    ["Full Bath", "Bedroom AbvGr"], lambda df: df["Full Bath"] / df["Bedroom AbvGr"].clip(lower=1)
)
