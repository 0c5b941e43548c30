"""Kitchens: a second one marks a house split into flats."""

from metafeatures import Feature

feature = Feature("Kitchen AbvGr")
