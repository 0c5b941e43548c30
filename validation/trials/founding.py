"""Open a ledger by streaming the whole catalogue through the gate, cheapest first."""

import itertools
from collections.abc import Mapping
from pathlib import Path

from metafeatures.catalogue import COSTS, load_measure, measure_entries, summary_entries
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset

from ..reference import Reference
from .examination import Examination, source_digest
from .ledger import Ledger, Opening, replacing_ledger
from .tracks import gate_tracks, open_judge, stored_values

FIRST_SUMMARIES = ("mean", "sd")
# Fewer directions predict as well, but lose power against an effect on a single learner.
DIRECTIONS = 5


def founding_order(tracks: Mapping[str, MetaDataset]) -> dict[str, float]:
    """Each measure's stored seconds, by declared cost and then by time. No score plays a part."""
    seconds = dict.fromkeys(measure_entries(), 0.0)
    for name, (track, meta) in itertools.product(seconds, tracks.items()):
        if name in meta.measures:
            seconds[name] = max(seconds[name], meta.measures[name].seconds)
        elif meta.task in load_measure(name).tasks:
            raise InputError(
                f"The {track} track has no values for {name}. "
                "Compute them with `metafeatures reference --step values`."
            )
    order = sorted(seconds, key=lambda name: (COSTS.index(load_measure(name).cost), seconds[name]))
    return {name: seconds[name] for name in order}


def found_ledger(path: Path, reference: Reference) -> Ledger:
    """Write a new ledger at `path` from the reference's stored values, in place of any old one."""
    tracks = gate_tracks(reference)
    order = founding_order(tracks)
    opening = Opening(
        reference.version,
        directions=DIRECTIONS,
        summaries=FIRST_SUMMARIES,
        shelved=[name for name in summary_entries() if name not in FIRST_SUMMARIES],
    )
    with replacing_ledger(path, opening) as draft:
        judge = open_judge(reference, draft)
        for name, seconds in order.items():
            digest = source_digest(measure_entries()[name].path.read_bytes())
            values = stored_values(tracks, name, FIRST_SUMMARIES)
            examination = Examination(
                "measure", name, digest, reference.version, (), values, seconds
            )
            if judge.record(examination).verdict == "accepted":
                for pruned in judge.prune():
                    judge.ledger.values_path(pruned).unlink()
    return Ledger(path)
