"""The overall grade as poor, average or good."""

import numpy as np

from metafeatures import Feature

feature = Feature("Overall Qual", lambda grade: np.digitize(grade, [4, 7]))
