"""Whether all public utilities are connected."""

from metafeatures import Feature

feature = Feature("Utilities", lambda service: service == "AllPub")
