import math

from metafeatures import Dataset, Vector, measure
from metafeatures.shared import concept_sums, read_metric


@measure(
    cost="quadratic",
    range=(0, math.inf),
    per_row=True,
    reference="Vilalta and Drissi (2002), A characterization of difficult problems",
)
def cohesiveness(
    data: Dataset, *, cohesiveness_alpha: float = 1.0, concept_dist_metric: str = "euclidean"
) -> Vector:
    """How crowded the rows are.

    How crowded each row's surroundings are: the total weight of the other rows. With columns scaled
    to [0, 1], a row at distance E weighs 2 ** (-alpha * max(1, ceil(E))).

    High values mark rows in dense regions, with many near neighbors; low values, isolated rows and
    outliers.

    >>> cohesiveness(Dataset([[0, 0], [0, 1], [1, 1]])).tolist()
    [0.75, 1.0, 0.75]
    """
    metric = read_metric(concept_dist_metric)
    return concept_sums(data, metric, stepped_alpha=cohesiveness_alpha).stepped
