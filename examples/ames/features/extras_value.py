"""The value of sheds and other extras."""

import numpy as np

from metafeatures import Feature

feature = Feature("Misc Val", np.log1p)
