import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import associate, equal_width_codes


@measure(tasks=("classification",), range=(0, math.inf), per_column="numbers")
def equal_width_information(data: Dataset) -> Vector:
    """What a histogram tells of the class.

    Mutual information in bits of the class and each numeric column, in bins of equal width. There
    are round(n^(1/3)) bins.

    This is the information gain of a histogram. High values mark relevant features; 0, irrelevant
    ones.

    >>> data = Dataset([[1, 1], [2, 4], [3, 1], [4, 4]], ["a", "a", "b", "b"])
    >>> equal_width_information(data).round(4).tolist()
    [1.0, 0.0]
    """
    return associate(equal_width_codes(data), data.target[:, None]).mutual_information[:, 0]
