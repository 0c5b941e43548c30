import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_blocks, require_two_classes


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Lorena et al. (2019), How complex is your classification problem?",
)
def f2(data: Dataset) -> Vector:
    """Volume of the class overlap.

    For each pair of classes, the volume of their overlap as a share of the box around both. Columns
    that are constant within the pair are skipped.

    High values mean class overlap on all features at once; 0 means that some feature separates the
    pair.

    Source: https://doi.org/10.1145/3347711

    >>> f2(Dataset([[0], [2], [1], [4]], ["a", "a", "b", "b"])).tolist()
    [0.25]
    """
    require_two_classes(data)
    lows = np.array([rows.min(axis=0) for rows in class_blocks(data)])
    highs = np.array([rows.max(axis=0) for rows in class_blocks(data)])
    volumes = []
    for later, (low, high) in enumerate(zip(lows[:-1], highs[:-1], strict=True), start=1):
        overlaps = np.minimum(high, highs[later:]) - np.maximum(low, lows[later:])
        spans = np.maximum(high, highs[later:]) - np.minimum(low, lows[later:])
        shares = np.divide(np.maximum(overlaps, 0), spans, np.ones_like(spans), where=spans > 0)
        volumes.append(shares.prod(axis=1))
    return np.concatenate(volumes)
