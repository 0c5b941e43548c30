"""The last digits of the parcel number."""

from metafeatures import Feature

feature = Feature("PID", lambda parcel: parcel % 1000)
