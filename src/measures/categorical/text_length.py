import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import cell_means, text_sizes


@measure(range=(0, math.inf))
def text_length(data: Dataset) -> Vector:
    """Mean number of characters in the observed cells of each categorical column.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> text_length(data).tolist()
    [5.0]
    """
    return cell_means(data, text_sizes(data, len))
