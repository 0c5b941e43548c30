"""The neighbourhood's mean overall grade."""

from metafeatures import Feature
from metafeatures.features import GroupStatistic

feature = Feature(["Neighborhood", "Overall Qual"], GroupStatistic("Neighborhood", "mean"))
