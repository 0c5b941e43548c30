"""The upper floor's area."""

import numpy as np

from metafeatures import Feature

feature = Feature("2nd Flr SF", np.sqrt)
