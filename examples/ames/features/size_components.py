"""Two principal components of the size columns."""

from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from metafeatures import Feature

feature = Feature(
    ["Gr Liv Area", "Total Bsmt SF", "Garage Area", "TotRms AbvGrd"],
    [SimpleImputer(), StandardScaler(), PCA(2)],
)
