"""The share of the basement that is bare."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature(
    ["Bsmt Unf SF", "Total Bsmt SF"],
    [
        SimpleImputer(strategy="constant", fill_value=0),
        lambda df: df["Bsmt Unf SF"] / (df["Total Bsmt SF"] + 1),
    ],
)
