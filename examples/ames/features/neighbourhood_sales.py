"""How many sales the neighbourhood had."""

from metafeatures import Feature
from metafeatures.features import GroupStatistic

feature = Feature("Neighborhood", GroupStatistic("Neighborhood", "size"))
