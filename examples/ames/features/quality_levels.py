"""An indicator for each overall grade."""

from sklearn.preprocessing import OneHotEncoder

from metafeatures import Feature

feature = Feature("Overall Qual", OneHotEncoder(handle_unknown="ignore"))
