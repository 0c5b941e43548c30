import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, math.inf), per_column="levels")
def tokens_per_cell(data: Dataset) -> Vector:
    """Words per cell.

    Mean number of tokens in the observed cells of each categorical column. White space separates
    tokens.

    High values mean many words, as in free text; 1 means single labels.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> tokens_per_cell(data).tolist()
    [1.5]
    """
    levels = column_levels(data)
    return levels.cell_mean(levels.map_text(lambda text: len(text.split())))
