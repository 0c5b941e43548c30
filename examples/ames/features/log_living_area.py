"""Living area on a log scale, like the price."""

import numpy as np

from metafeatures import Feature

feature = Feature("Gr Liv Area", np.log)
