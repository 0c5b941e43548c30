"""The fireplace's grade, as a number."""

from metafeatures import Feature

GRADES = {"Po": 1, "Fa": 2, "TA": 3, "Gd": 4, "Ex": 5}

feature = Feature("Fireplace Qu", lambda grade: grade.map(GRADES).fillna(0))
