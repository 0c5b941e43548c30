"""The month of sale, as a point on a circle."""

import numpy as np

from metafeatures import Feature

feature = Feature(
    "Mo Sold", lambda month: np.column_stack([np.sin(month * np.pi / 6), np.cos(month * np.pi / 6)])
)
