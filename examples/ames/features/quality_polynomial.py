"""The overall grade, its square and its cube."""

from sklearn.preprocessing import PolynomialFeatures

from metafeatures import Feature

feature = Feature("Overall Qual", PolynomialFeatures(3, include_bias=False))
