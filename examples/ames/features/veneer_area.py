"""The area of masonry veneer; a missing one means none."""

import numpy as np
from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("Mas Vnr Area", [SimpleImputer(strategy="constant", fill_value=0), np.log1p])
