"""All finished space, the basement's too."""

from metafeatures import Feature

feature = Feature(
    ["BsmtFin SF 1", "BsmtFin SF 2", "1st Flr SF", "2nd Flr SF"], lambda df: df.sum(axis=1)
)
