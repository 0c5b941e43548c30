"""The part of the catalogue that the gate accepted."""

from metafeatures.catalogue.registry import measure_entries


def curated_measures() -> tuple[str, ...]:
    """The names of the measures that `extract` computes by default."""
    return tuple(measure_entries())


def curated_summaries() -> tuple[str, ...]:
    """The names of the summaries that `extract` applies by default."""
    return ("mean", "sd")
