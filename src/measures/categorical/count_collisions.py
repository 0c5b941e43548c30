import numpy as np

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels, ratio


@measure(range=(0, 1), per_column="levels")
def count_collisions(data: Dataset) -> Vector:
    """Levels that share their count.

    Share of the levels of each categorical column that encoding them by their counts loses. It is 1
    - distinct counts / levels. "Missing" counts as a level.

    High values mean that count or frequency encoding merges many categories; 0 means that it keeps
    all apart.

    >>> data = Dataset(["x", "x", "y", "y"])
    >>> count_collisions(data).tolist()
    [0.5]
    """
    levels = column_levels(data)
    n_distinct = [
        len(set(counts.tolist())) for counts in np.split(levels.counts, levels.starts[1:])
    ]
    return 1 - ratio(np.array(n_distinct), levels.sizes)
