"""How roomy the garage is."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature(
    ["Garage Area", "Garage Cars"],
    [
        SimpleImputer(strategy="constant", fill_value=0),
        lambda df: df["Garage Area"] / df["Garage Cars"].clip(lower=1),
    ],
)
