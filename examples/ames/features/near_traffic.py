"""Whether it is by a main road or a railway."""

from metafeatures import Feature

feature = Feature("Condition 1", lambda place: place.isin(["Artery", "Feedr", "RRAe", "RRAn"]))
