"""Which learners a candidate tells apart, and on which kinds of table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from metafeatures.arrays import Matrix
from metafeatures.metadataset import MetaDataset
from metafeatures.selection.baseline import Baseline
from metafeatures.selection.insight import correlations, held_out_errors

FEWEST_TASKS = 20
N_LEARNERS_NAMED = 2
COUNTS = {
    "nr_inst": "rows",
    "nr_attr": "columns",
    "nr_cat": "categorical columns",
    "nr_class": "classes",
}


class Help(NamedTuple):
    """The most telling output, the learners that a high value of it favours and those that it
    does not, and the gain in held-out R2 on each kind of table, largest first."""

    output: str
    favours: list[str]
    disfavours: list[str]
    gains: dict[str, float]


def find_help(
    meta: MetaDataset, baseline: Baseline, block: Matrix, outputs: Sequence[str]
) -> Help | None:
    """What a block adds to the baseline on the tasks of `meta`. Its first columns are `outputs`."""
    learners, targets = meta.scores.columns, baseline.targets.values
    if targets.shape[1] != len(learners) or len(learners) < 2:
        return None
    new, left = baseline.unexplained(block[:, : len(outputs)]), baseline.unexplained(targets)
    signed = correlations(new, left) * np.sign(new.T @ left)
    best = int(np.square(signed).sum(axis=1).argmax())
    order = learners[np.argsort(-signed[best])].tolist()
    n_named = min(N_LEARNERS_NAMED, len(order) // 2)
    without, with_block = held_out_errors(baseline, block).T
    gains = {
        kind: float((without - with_block)[rows].mean()) for kind, rows in _kinds(meta).items()
    }
    ranked = dict(sorted(gains.items(), key=lambda pair: -pair[1]))
    return Help(outputs[best], order[:n_named], order[::-1][:n_named], ranked)


def _kinds(meta: MetaDataset) -> dict[str, NDArray[np.bool_]]:
    """The tasks on either side of the median of each count."""
    kinds = {}
    for name, noun in COUNTS.items():
        if name in meta.values and meta.values[name].notna().any():
            counts, median = meta.values[name].to_numpy(), int(meta.values[name].median())
            kinds[f"at most {median:,} {noun}" if median else f"no {noun}"] = counts <= median
            kinds[f"over {median:,} {noun}" if median else noun] = counts > median
    n_tasks = len(meta.tasks)
    return {kind: rows for kind, rows in kinds.items() if FEWEST_TASKS <= rows.sum() < n_tasks}
