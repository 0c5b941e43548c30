"""Full bathrooms on any floor."""

from metafeatures import Feature

feature = Feature(["Full Bath", "Bsmt Full Bath"], lambda df: df.sum(axis=1))
