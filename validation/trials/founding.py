"""Open a ledger by streaming the whole catalogue through the gate, cheapest first."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from metafeatures.catalogue import COSTS, load_measure, measure_entries, summary_entries
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset

from ..reference import Reference
from .examination import Examination, source_digest
from .ledger import Ledger, Opening, values_folder
from .tracks import gate_tracks, open_judge, stored_values

FIRST_SUMMARIES = ("mean", "sd")
DIRECTIONS = None
PRUNE_ABOVE = 0.1


def founding_order(tracks: Mapping[str, MetaDataset]) -> dict[str, float]:
    """Each stored measure's seconds, by declared cost and then by time. No score plays a part."""
    timings = pd.concat([track.seconds for track in tracks.values()], axis=1).max(axis=1)
    seconds = {name: float(timings[name]) for name in measure_entries() if name in timings}
    order = sorted(seconds, key=lambda name: (COSTS.index(load_measure(name).cost), seconds[name]))
    return {name: seconds[name] for name in order}


def found_ledger(path: Path, reference: Reference) -> Ledger:
    """Write a new ledger at `path` from the reference's stored values, in place of any old one."""
    tracks = gate_tracks(reference)
    order = founding_order(tracks)
    if missing := [name for name in measure_entries() if name not in order]:
        raise InputError(
            f"The reference has no values for {len(missing)} measure(s), such as {missing[0]}. "
            "Compute them with `metafeatures reference`."
        )
    opening = Opening(
        reference.version,
        directions=DIRECTIONS,
        prune_above=PRUNE_ABOVE,
        summaries=FIRST_SUMMARIES,
        shelved=[name for name in summary_entries() if name not in FIRST_SUMMARIES],
    )
    # `extract` reads the ledger, so a half-written one must never stand in its place.
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        judge = open_judge(reference, Ledger.create(draft, opening))
        values_folder(draft).mkdir()
        for name, seconds in order.items():
            digest = source_digest(measure_entries()[name].path.read_bytes())
            values = stored_values(tracks, name, FIRST_SUMMARIES)
            examination = Examination(
                "measure", name, digest, reference.version, (), values, seconds
            )
            if judge.record(examination).verdict == "accepted":
                for pruned in judge.prune():
                    judge.ledger.values_path(pruned).unlink()
        if values_folder(path).exists():
            shutil.rmtree(values_folder(path))
        values_folder(draft).replace(values_folder(path))
        draft.replace(path)
    return Ledger(path)
