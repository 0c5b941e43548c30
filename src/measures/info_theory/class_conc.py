from metafeatures import Dataset, Vector, measure
from metafeatures.shared import class_association


@measure(
    tasks=("classification",),
    range=(0, 1),
    per_column="categorical",
    reference="Kalousis and Hilario (2001), Model selection via meta-learning",
)
def class_conc(data: Dataset) -> Vector:
    """How well the class predicts a column.

    Goodman and Kruskal's tau for predicting each column from the class. It is the share of the
    column's Gini impurity that knowing the class removes, and is undefined for a constant column.

    High values mean features that are relevant to the class; 0 means irrelevant ones.

    Surveyed in: https://doi.org/10.1016/j.knosys.2021.108101

    >>> data = Dataset([["x", "u"], ["x", "v"], ["y", "u"], ["y", "v"]], ["a", "a", "b", "b"])
    >>> class_conc(data).round(4).tolist()
    [1.0, 0.0]
    """
    return class_association(data).concentration
