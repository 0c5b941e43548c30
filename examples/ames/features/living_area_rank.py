"""Living area as a quantile."""

from sklearn.preprocessing import QuantileTransformer

from metafeatures import Feature

feature = Feature("Gr Liv Area", QuantileTransformer(n_quantiles=10))
