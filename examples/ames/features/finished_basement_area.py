"""The basement's main finished area."""

import numpy as np
from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("BsmtFin SF 1", [SimpleImputer(strategy="constant", fill_value=0), np.sqrt])
