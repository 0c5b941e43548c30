"""The lot's area, on a log scale."""

import numpy as np

from metafeatures import Feature

feature = Feature("Lot Area", np.log1p)
