"""Street frontage; a missing one gets the neighbourhood's median."""

from sklearn.impute import SimpleImputer

from metafeatures import Feature
from metafeatures.features import PerGroup

feature = Feature(
    ["Neighborhood", "Lot Frontage"], PerGroup("Neighborhood", SimpleImputer(strategy="median"))
)
