"""Space that is poorly finished."""

import numpy as np

from metafeatures import Feature

feature = Feature("Low Qual Fin SF", np.log1p)
