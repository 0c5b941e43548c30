"""The garage's area; a missing one gets the mean."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature

feature = Feature("Garage Area", SimpleImputer())
