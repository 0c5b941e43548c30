import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import column_levels


@measure(range=(0, math.inf), per_column="levels")
def text_length(data: Dataset) -> Vector:
    """Mean length of the text.

    Mean number of characters in the observed cells of each categorical column.

    High values suggest free text; low values, short labels or codes.

    >>> data = Dataset(["gate 12", "gate 12", "bar", "pub", None])
    >>> text_length(data).tolist()
    [5.0]
    """
    levels = column_levels(data)
    return levels.cell_mean(levels.map_text(len))
