from metafeatures import Dataset, Vector, measure
from metafeatures.shared.contingency import class_association


@measure(
    tasks=("classification",),
    range=(0, 1),
    reference="Kalousis and Hilario (2001), Model selection via meta-learning",
)
def class_conc(data: Dataset) -> Vector:
    """Goodman and Kruskal's tau for predicting each column from the class.

    It is the share of the column's Gini impurity that knowing the class removes, and is undefined
    for a constant column.

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> class_conc(data).round(4).tolist()
    [1.0, 0.0]
    """
    return class_association(data).concentration
