"""How large the house is beside its neighbours."""

from sklearn.preprocessing import StandardScaler

from metafeatures import Feature
from metafeatures.features import PerGroup

feature = Feature(["Neighborhood", "Gr Liv Area"], PerGroup("Neighborhood", StandardScaler()))
