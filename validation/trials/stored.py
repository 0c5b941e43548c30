"""Values on a reference's tasks: those that it stores, and those of its open tasks."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from metafeatures.metadataset import MetaDataset

from .examination import Values


def open_values(values: Values, is_sealed: Mapping[str, NDArray[np.bool_]]) -> Values:
    """The values of the open tasks alone."""
    return {
        track: {name: cells[~is_sealed[track]] for name, cells in columns.items()}
        for track, columns in values.items()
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
