"""How many cars the garage holds."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("Garage Cars", SimpleImputer(strategy="constant", fill_value=0))
