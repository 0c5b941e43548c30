"""Street frontage; a missing one gets the median."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("Lot Frontage", SimpleImputer(strategy="median"))
