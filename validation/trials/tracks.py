"""The reference as the gate sees it: the tasks outside the audit split, and their targets."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.errors import InputError
from metafeatures.metadataset import MetaDataset
from metafeatures.selection.blocks import normal_scores
from metafeatures.selection.sealed import Split
from metafeatures.selection.targets import Targets

from ..reference import Reference
from ..reference.splits import is_sealed
from .examination import Values
from .ledger import Ledger
from .reference_judge import ReferenceJudge

FEWEST_FAMILIES = 3


def gate_tracks(reference: Reference) -> dict[str, MetaDataset]:
    """Each track without its audit split."""
    return {name: track.subset(~track.audit) for name, track in reference.tracks.items()}


def sealed_tasks(track: MetaDataset) -> NDArray[np.bool_]:
    """Whether each task is of a sealed family."""
    return np.array([is_sealed(family) for family in track.families])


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


def track_splits(tracks: Mapping[str, MetaDataset], directions: int | None) -> dict[str, Split]:
    """Each track's sealed rows, and targets for its open ones that owe nothing to those."""
    families = pd.Index(sorted({family for track in tracks.values() for family in track.families}))
    splits = {}
    for name, track in tracks.items():
        sealed = sealed_tasks(track)
        if min(track.families[half].nunique() for half in (sealed, ~sealed)) < FEWEST_FAMILIES:
            raise InputError(
                f"The {name} track needs at least {FEWEST_FAMILIES} open and {FEWEST_FAMILIES} "
                "sealed families. Add tables to the reference."
            )
        targets = Targets(advantages(track.scores[~sealed]), track.families[~sealed], directions)
        splits[name] = Split(sealed, families.get_indexer(pd.Index(track.families)), targets)
    return splits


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


def open_judge(reference: Reference, ledger: Ledger) -> ReferenceJudge:
    """The judge of measures and summaries."""
    if ledger.opening.reference != reference.version:
        raise InputError(
            f"{ledger.path} is kept on reference {ledger.opening.reference}, but the reference is "
            f"{reference.version}. Replay the stream on it with `metafeatures found`."
        )
    tracks, directions = gate_tracks(reference), ledger.opening.directions
    on_open = {name: meta.subset(~sealed_tasks(meta)) for name, meta in tracks.items()}
    return ReferenceJudge(
        track_targets(tracks, directions),
        ledger,
        track_splits(tracks, directions),
        on_open,
        lambda name: stored_values(on_open, name, ledger.summaries),
    )
