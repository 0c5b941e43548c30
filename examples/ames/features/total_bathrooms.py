"""All bathrooms, a half bath counting as half."""

from metafeatures import Feature

feature = Feature(
    ["Full Bath", "Half Bath", "Bsmt Full Bath", "Bsmt Half Bath"],
    lambda df: df.fillna(0) @ [1, 0.5, 1, 0.5],
)
