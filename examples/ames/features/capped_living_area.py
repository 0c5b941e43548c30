"""Living area, with the few mansions capped."""

from metafeatures import Feature

feature = Feature("Gr Liv Area", lambda area: area.clip(upper=4000))
