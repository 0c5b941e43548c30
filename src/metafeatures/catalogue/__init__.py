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
from metafeatures.catalogue.curated import curated_measures, curated_summaries
from metafeatures.catalogue.registry import (
    Entry,
    groups,
    load_measure,
    load_summary,
    measure_entries,
    summary_entries,
)

__all__ = [
    "COSTS",
    "Contribution",
    "Cost",
    "Entry",
    "Measure",
    "Summary",
    "curated_measures",
    "curated_summaries",
    "groups",
    "load_measure",
    "load_summary",
    "measure",
    "measure_entries",
    "summary",
    "summary_entries",
]
