"""The screened porch's area."""

import numpy as np

from metafeatures import Feature

feature = Feature("Screen Porch", np.log1p)
