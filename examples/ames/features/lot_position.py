"""Corner, cul-de-sac or inside lot."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Lot Config", OneHotEncoder(handle_unknown="ignore"))
