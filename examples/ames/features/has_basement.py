"""Whether there is a basement."""

from metafeatures import Feature

feature = Feature("Bsmt Qual", lambda grade: grade.notna())
