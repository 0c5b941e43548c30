import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import concept_sums, read_metric


@measure(
    tasks=("classification",),
    cost="quadratic",
    range=(0, math.inf),
    per_row=True,
    reference="Vilalta and Drissi (2002), A characterization of difficult problems",
)
def impconceptvar(
    data: Dataset, *, impconceptvar_alpha: float = 1.0, concept_dist_metric: str = "euclidean"
) -> Vector:
    """Weight of other classes nearby.

    Improved concept variation: for each row, the total weight of the rows of other classes. With
    columns scaled to [0, 1], a row at distance E weighs 2 ** (-alpha * max(1, ceil(E))).

    High values mean many near neighbors of other classes, as under class overlap; low values, good
    separability.

    >>> impconceptvar(Dataset([[0], [1], [2]], ["a", "a", "b"])).tolist()
    [0.5, 0.5, 1.0]
    """
    metric = read_metric(concept_dist_metric)
    return concept_sums(data, metric, stepped_alpha=impconceptvar_alpha).stepped_enemies
