"""Street frontage; a missing one gets the side of a square lot."""

import numpy as np

from metafeatures import Feature

feature = Feature(
    ["Lot Frontage", "Lot Area"], lambda df: df["Lot Frontage"].fillna(np.sqrt(df["Lot Area"]))
)
