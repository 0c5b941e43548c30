"""The ground floor's area, with its skew taken out."""

from sklearn.preprocessing import PowerTransformer

from metafeatures import Feature

feature = Feature("1st Flr SF", PowerTransformer())
