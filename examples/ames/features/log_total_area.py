"""Living and basement area, on a log scale."""

import numpy as np

from metafeatures import Feature

feature = Feature(["Gr Liv Area", "Total Bsmt SF"], [lambda df: df.sum(axis=1), np.log1p])
