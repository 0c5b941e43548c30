"""The reference as the gate sees it: the tasks outside the audit split, and their targets."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset
from metafeatures.selection.blocks import normal_scores
from metafeatures.selection.targets import Targets

from ..reference import Reference
from .examination import Values
from .judge import Judge
from .ledger import Ledger


def gate_tracks(reference: Reference) -> dict[str, MetaDataset]:
    """Each track without its audit split."""
    return {name: track.subset(~track.audit) for name, track in reference.tracks.items()}


def advantages(scores: pd.DataFrame) -> Matrix:
    """How far each learner is above the task's mean score, as normal scores of ranks.

    Centring means that a measure must help to choose a learner, not just spot an easy task.
    """
    centred = scores.to_numpy() - scores.to_numpy().mean(axis=1, keepdims=True)
    return np.column_stack([normal_scores(column) for column in centred.T])


def track_targets(tracks: Mapping[str, MetaDataset], directions: int | None) -> dict[str, Targets]:
    """What candidates are tested against on each track."""
    return {
        name: Targets(advantages(track.scores), track.families, directions)
        for name, track in tracks.items()
    }


def stored_values(tracks: Mapping[str, MetaDataset], name: str, summaries: Sequence[str]) -> Values:
    """A catalogue measure's stored outputs under these summaries, where it has any value."""
    values = {}
    for track, meta in tracks.items():
        outputs = meta.measures[name].outputs if name in meta.measures else []
        wanted = [each for each in outputs if each == name or each.split(".")[1] in summaries]
        columns = {each: meta.values[each].to_numpy(float) for each in wanted}
        if any(np.isfinite(column).any() for column in columns.values()):
            values[track] = columns
    return values


def open_judge(reference: Reference, ledger: Ledger) -> Judge:
    """The judge of measures and summaries."""
    if ledger.opening.reference != reference.version:
        raise InputError(
            f"{ledger.path} is kept on reference {ledger.opening.reference}, but the reference is "
            f"{reference.version}. Replay the stream on it with `metafeatures found`."
        )
    return Judge(track_targets(gate_tracks(reference), ledger.opening.directions), ledger)
