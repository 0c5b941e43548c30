import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared.levels import cell_means, text_sizes, token_total


@measure(range=(0, math.inf))
def tokens_per_cell(data: Dataset) -> Vector:
    """Mean number of tokens in the observed cells of each categorical column.

    White space separates tokens.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> tokens_per_cell(data).tolist()
    [1.5]
    """
    return cell_means(data, text_sizes(data, token_total))
