"""Open a ledger by streaming the whole catalogue through the gate, cheapest first."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from metafeatures.catalogue import COSTS, load_measure, measure_entries, summary_entries
from metafeatures.errors import InputError, unknown_name
from metafeatures.metadataset import MetaDataset

from ..checks.invariance import dependences
from ..reference import Reference
from .examination import Examination, source_digest
from .ledger import Ledger, Opening, replacing_ledger
from .tracks import gate_tracks, open_judge, stored_values

FIRST_SUMMARIES = ("mean", "sd")
# Fewer directions predict as well, but lose power against an effect on a single learner.
DIRECTIONS = 5


def founding_order(
    tracks: Mapping[str, MetaDataset], without: Collection[str] = ()
) -> dict[str, float]:
    """Each measure's stored seconds, by declared cost and then by time. No score plays a part."""
    seconds = {name: 0.0 for name in measure_entries() if name not in without}
    for name in seconds:
        for track, meta in tracks.items():
            if name in meta.measures:
                seconds[name] = max(seconds[name], meta.measures[name].seconds)
            elif meta.task in load_measure(name).tasks:
                raise InputError(
                    f"The {track} track has no values for {name}. "
                    "Compute them with `metafeatures reference --step values`."
                )
    order = sorted(seconds, key=lambda name: (COSTS.index(load_measure(name).cost), seconds[name]))
    return {name: seconds[name] for name in order}


def found_ledger(
    path: Path,
    reference: Reference,
    *,
    without: Collection[str] = (),
    too_slow: Collection[str] = (),
    max_seconds: float = math.inf,
) -> Ledger:
    """Write a new ledger at `path` from the reference's stored values, in place of any old one.

    The measures in `without` get no line, and await a recorded trial. A measure is excluded if it
    fails invariance, is named in `too_slow`, or has a stored cost above `max_seconds`.
    """
    for name in (*without, *too_slow):
        if name not in measure_entries():
            raise unknown_name("measure", name, measure_entries())
    tracks = gate_tracks(reference)
    order = founding_order(tracks, without)
    opening = Opening(
        reference.version,
        directions=DIRECTIONS,
        summaries=FIRST_SUMMARIES,
        shelved=[name for name in summary_entries() if name not in FIRST_SUMMARIES],
    )
    with replacing_ledger(path, opening) as draft:
        judge = open_judge(reference, draft)
        for name in tqdm(order, "Founding", unit="measure", leave=False, disable=None):
            digest = source_digest(measure_entries()[name].path.read_bytes())
            examination = Examination("measure", name, digest, reference.version)
            values = stored_values(tracks, name, FIRST_SUMMARIES)
            examination = replace(examination, values=values, seconds=order[name])
            if reason := _exclusion(examination, too_slow, max_seconds):
                draft.exclude(examination, reason)
            elif judge.record(examination).verdict == "accepted":
                for pruned in judge.prune():
                    draft.values_path(pruned).unlink()
    return Ledger(path)


def _exclusion(examination: Examination, too_slow: Collection[str], max_seconds: float) -> str:
    """Why a founding measure may not be curated, if it may not."""
    if examination.values and (aspects := dependences(load_measure(examination.name))):
        return f"Its value moves with the columns' {' and '.join(aspects)}."
    if examination.seconds > max_seconds:
        cost, limit = examination.seconds * 1000, max_seconds * 1000
        return f"It takes {cost:.3g} ms on the median reference table; the limit is {limit:g} ms."
    if examination.name in too_slow:
        return "It is too slow on large tables to be computed by default."
    return ""
