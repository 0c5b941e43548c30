"""From a race's scores on a sample to the scores that all the rows would give."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from metafeatures.arrays import Matrix
from metafeatures.metadataset import MetaDataset

N_DRAWS = 2000
N_SIMILAR = 40
FIT_NOISE = 0.03
"""By this share, a learner's loss differs between a race and a full test on as many rows."""
UNKNOWN_GROWTH = 0.15
_FLOOR = 0.003  # Keeps the logarithm of a perfect score's loss finite.


class Growth(NamedTuple):
    """Tables that are known at two sizes x learners: log loss at the smaller, and its slope."""

    start: pd.DataFrame
    slopes: pd.DataFrame


def at_full_size(draws: Matrix, learners: list[str], times: float, meta: MetaDataset) -> Matrix:
    """Draws of the learners' scores on `times` as many rows.

    A loss, 1 less the score, falls as a power of the rows. The powers are drawn from the known
    tables that were scored at several sizes and that began with the most similar losses.
    """
    rng, losses = np.random.default_rng(0), _log_losses(draws)
    start, slopes = (part[learners].to_numpy() for part in _growth(meta))
    shape = (N_DRAWS, len(learners))
    if len(start) < N_SIMILAR:
        powers = rng.normal(0, UNKNOWN_GROWTH, shape)
    else:
        offsets = start - losses.mean(axis=0)
        distances = offsets.var(axis=1) + 0.1 * offsets.mean(axis=1) ** 2
        powers = np.resize(slopes[np.argsort(distances, kind="stable")[:N_SIMILAR]], shape)
    losses = losses[rng.integers(len(losses), size=N_DRAWS)] + rng.normal(0, FIT_NOISE, shape)
    return np.asarray(1 + _FLOOR - np.exp(losses + powers * math.log(max(1, times))))


@lru_cache(maxsize=2)
def _growth(meta: MetaDataset) -> Growth:
    """A table at another size is named `TABLE@ROWS`."""
    sources = meta.tasks.index.str.replace(r"@\d+$", "", regex=True)
    rows = meta.values["nr_inst"].groupby(sources)
    larger = meta.tasks.index[meta.values["nr_inst"] >= 2 * rows.transform("min")]
    smallest = rows.transform("idxmin")[larger]
    losses = meta.scores.apply(_log_losses)
    start = losses.loc[smallest].set_axis(larger)
    steps = np.log(meta.values["nr_inst"] / rows.transform("min"))[larger]
    return Growth(start, (losses.loc[larger] - start).div(steps, axis=0))


def _log_losses(scores: Matrix) -> Matrix:
    return np.log(np.maximum(1 - scores, 0) + _FLOOR)
