"""The basement's area; a missing one means none."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("Total Bsmt SF", SimpleImputer(strategy="constant", fill_value=0))
