"""The basement's grade, which goes by its height."""

from metafeatures import Feature

GRADES = {"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}

feature = Feature("Bsmt Qual", lambda grade: grade.map(GRADES).fillna(0))
