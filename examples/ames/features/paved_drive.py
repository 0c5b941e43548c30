"""Whether the drive is paved."""

from metafeatures import Feature

feature = Feature("Paved Drive", lambda drive: drive == "Y")
