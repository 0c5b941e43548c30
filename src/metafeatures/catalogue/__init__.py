"""What a measure and a summary are, and how they are found by name."""

from metafeatures.catalogue.contributions import (
    COSTS,
    Contribution,
    Cost,
    Measure,
    Summary,
    measure,
    summary,
)
from metafeatures.catalogue.curated import Standing, curated_measures, curated_summaries, standing
from metafeatures.catalogue.registry import (
    CatalogueEntry,
    groups,
    load_measure,
    load_summary,
    measure_entries,
    summary_entries,
)

__all__ = [
    "COSTS",
    "CatalogueEntry",
    "Contribution",
    "Cost",
    "Measure",
    "Standing",
    "Summary",
    "curated_measures",
    "curated_summaries",
    "groups",
    "load_measure",
    "load_summary",
    "measure",
    "measure_entries",
    "standing",
    "summary",
    "summary_entries",
]
