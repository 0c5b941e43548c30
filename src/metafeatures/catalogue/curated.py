"""The part of the catalogue that the gate accepted.

It is the catalogue less what the package's ledger has put out. A module that the ledger has not
heard of is curated, because a newcomer is merged only once it is accepted.
"""

import json
from functools import cache
from importlib.resources import files

from metafeatures.catalogue.registry import measure_entries, summary_entries


def curated_measures() -> tuple[str, ...]:
    """The names of the measures that `extract` computes by default."""
    return tuple(name for name in measure_entries() if _standing().get(("measure", name), True))


def curated_summaries() -> tuple[str, ...]:
    """The names of the summaries that `extract` applies by default."""
    return tuple(name for name in summary_entries() if _standing().get(("summary", name), True))


@cache
def _standing() -> dict[tuple[str, str], bool]:
    """Whether each module that the ledger knows is in."""
    ledger = files("metafeatures.validation").joinpath("ledger.jsonl").read_bytes()
    opening, *lines = map(json.loads, ledger.splitlines())
    standing = {("summary", name): False for name in opening["shelved"]}
    for line in lines:
        key = line["subject"], line["name"]
        standing[key] = line["kind"] == "revision" or line.get("verdict") == "accepted"
    return standing | {("summary", name): True for name in opening["summaries"]}
